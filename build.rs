//! `include_dir!` does not tell Cargo which files it read.

fn main() {
    println!("cargo::rerun-if-changed=maps");
    println!("cargo::rerun-if-changed=ghosts");
    println!("cargo::rerun-if-changed=textures");
    println!("cargo::rerun-if-changed=web");
}
