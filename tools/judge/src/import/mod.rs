//! Starting new problems.

mod companion;
mod scaffold;
mod server;
mod template;

pub use companion::Message;
pub use scaffold::{Details, Scaffold};
pub use server::Server;
