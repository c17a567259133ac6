//! Rebuilds the crate when a file is added to a folder that the binary embeds.

fn main() {
    for folder in ["maps", "rules", "bots", "src/runner/language/support"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
