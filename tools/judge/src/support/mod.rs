//! What every other folder leans on. Nothing here knows what a problem is.

pub mod bundler;
pub mod interrupt;
pub mod messages;
pub mod snapshot;
pub mod text;
pub mod watchlist;
