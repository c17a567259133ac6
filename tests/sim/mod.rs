//! `scriptbot sim` and `scriptbot replay export`.

mod export;
mod stepping;
