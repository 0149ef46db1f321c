//! The Rig tab: springs, sockets, and what reaches and looks.

mod limbs;
mod page;
mod sockets;
mod springs;

pub use page::show;
