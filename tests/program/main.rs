//! The `sinew` program and the examples, run as a user runs them.

mod borrowing;
mod commands;
mod converting;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod examples;
mod films;
mod graphs;
mod overlays;
mod run;
#[cfg(target_os = "linux")]
mod window;
