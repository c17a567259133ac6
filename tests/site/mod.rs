//! A tournament's site, in a real browser.

#![cfg(unix)]

mod pages;
