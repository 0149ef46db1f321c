//! Names the shared library, so that a program finds it on its search path and not where it was built.

fn main() {
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|own| own == value);
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libsinew_c.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libsinew_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
