//! The files that ship with a compiler: its folder of `corpora`, built into its crate.

use include_dir::Dir;
use std::path::Path;

/// One compiler's folder. A file that it lacks reads as empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assets(Option<&'static Dir<'static>>);

impl Assets {
    /// The assets in a folder that `include_dir!` has built in.
    pub const fn new(folder: &'static Dir<'static>) -> Assets {
        Assets(Some(folder))
    }

    /// `known.toml`, the list of known issues.
    pub fn known_issues(self) -> Option<&'static str> {
        self.text("known.toml")
    }

    /// `seeds.programs`, the programs that campaigns mutate.
    pub fn seeds(self) -> &'static str {
        self.text("seeds.programs").unwrap_or_default()
    }

    /// `models.programs`, the tensor programs that campaigns cut pieces from.
    pub fn models(self) -> &'static str {
        self.text("models.programs").unwrap_or_default()
    }

    /// `barren.txt`, the pairs of op and type that are not worth generating.
    pub fn barren(self) -> &'static str {
        self.text("barren.txt").unwrap_or_default()
    }

    /// The release and the text of each `lacks-RELEASE.txt`, a [record](crate::lacks) of what that release lacks.
    pub fn lacks(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.files().filter_map(|(name, text)| Some((name.strip_prefix("lacks-")?.strip_suffix(".txt")?, text)))
    }

    /// The name and the text of each case.
    pub fn cases(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.files().filter(|(name, _)| Path::new(name).extension() == Some("mlir".as_ref()))
    }

    /// Any file, by its name.
    pub fn text(self, name: &str) -> Option<&'static str> {
        self.0?.get_file(name)?.contents_utf8()
    }

    fn files(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.into_iter().flat_map(Dir::files).filter_map(|file| file.path().to_str().zip(file.contents_utf8()))
    }
}
