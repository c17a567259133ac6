//! A tournament's site, in a real browser.

#![cfg(unix)]

#[allow(dead_code)]
#[path = "../viewer/browser.rs"]
mod browser;
#[path = "../common/mod.rs"]
mod common;
#[path = "../tournaments/field.rs"]
mod field;
mod pages;

use common::eventually;
