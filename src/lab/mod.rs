//! Experiments on bots and rulesets.

pub(crate) mod balance;
pub(crate) mod compare;
mod experiment;
pub(crate) mod params;
mod rate;
pub(crate) mod tune;

pub(crate) use self::experiment::Experiment;
pub(crate) use self::rate::Rate;
