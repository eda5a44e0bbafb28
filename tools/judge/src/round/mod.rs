//! A round in one window: watching for saves, the keys, and `submit.rs`.

pub mod form;
pub mod keyboard;
pub mod submit;
pub mod watch;
