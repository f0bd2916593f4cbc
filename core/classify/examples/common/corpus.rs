//! Reads labelled lines in the form that `data/README.md` describes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use carryover_classify::{About, Act, Facet, Kind, Worth};

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Statement(Worth, Facet, Act),
    Request(Kind, Facet),
    Question(About, Facet),
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub labels: Labels,
    /// The name of its file, such as `en-lookalikes`.
    pub file: String,
}

impl Line {
    pub fn language(&self) -> &str {
        self.file.split('-').next().unwrap_or_default()
    }
}

/// The files of one of the crate's folders, in an order that does not depend on the file system.
pub fn files(folder: &str) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    Ok(paths)
}

pub fn read(folders: &[&str]) -> Result<Vec<Line>, Box<dyn Error>> {
    let mut lines = Vec::new();
    for path in folders.iter().map(|folder| files(folder)).collect::<Result<Vec<_>, _>>()?.concat() {
        let file = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut labels = None;
        for (number, text) in (1..).zip(fs::read_to_string(&path)?.lines()) {
            if let Some(heading) = text.strip_prefix("# ") {
                labels = parse(heading);
            } else if !text.trim().is_empty() {
                let labels = labels.ok_or_else(|| format!("{}:{number} has no labels", path.display()))?;
                lines.push(Line { text: text.to_owned(), labels, file: file.to_string() });
            }
        }
    }
    Ok(lines)
}

pub fn parse(heading: &str) -> Option<Labels> {
    Some(match *heading.split_whitespace().collect::<Vec<_>>() {
        [worth, facet, act] => {
            Labels::Statement(Worth::from_name(worth)?, Facet::from_name(facet)?, Act::from_name(act)?)
        }
        [about @ ("user" | "task"), facet] => {
            Labels::Question(About::from_name(about)?, Facet::from_name(facet)?)
        }
        [kind, facet] => Labels::Request(Kind::from_name(kind)?, Facet::from_name(facet)?),
        _ => return None,
    })
}
