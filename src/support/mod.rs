//! What every wing needs, and what knows nothing of the game: errors, text, files, seeded streams and threads.

pub(crate) mod assets;
pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod pool;
pub(crate) mod rng;
pub(crate) mod text;
