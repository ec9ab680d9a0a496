//! Lists the records of what compilers lack, so that they are built in.

use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=lacks");
    let mut records = String::new();
    for entry in fs::read_dir("lacks")? {
        let path = entry?.path();
        if let Some((compiler, version)) =
            path.file_name().and_then(|it| it.to_str()?.strip_suffix(".txt")?.split_once('-'))
        {
            records += &format!("({compiler:?}, {version:?}, {:?}),", fs::read_to_string(&path)?);
        }
    }
    Ok(fs::write(Path::new(&std::env::var("OUT_DIR")?).join("lacks.rs"), format!("&[{records}]"))?)
}
