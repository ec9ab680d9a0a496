//! Lists the corpus, so that it is built into the binary.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=corpora");
    let mut cases = String::new();
    for entry in walkdir::WalkDir::new("corpora").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some("mlir".as_ref()) {
            cases += &format!("({path:?}, {:?}),", std::fs::read_to_string(&path)?);
        }
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("cases.rs"), format!("&[{cases}]"))?)
}
