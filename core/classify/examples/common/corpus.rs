//! Reads labelled lines in the form that `data/README.md` describes.

use std::error::Error;
use std::fs;
use std::path::Path;

use carryover_classify::{Act, Facet, Kind, Worth};

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Statement(Worth, Facet, Act),
    Request(Kind, Facet),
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

/// The lines of one of the crate's folders, in an order that does not depend on the file system.
pub fn read(folder: &str) -> Result<Vec<Line>, Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut paths = Vec::new();
    for task in ["statements", "requests"] {
        for entry in fs::read_dir(folder.join(task))? {
            paths.push(entry?.path());
        }
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();

    let mut lines = Vec::new();
    for path in paths {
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

fn parse(heading: &str) -> Option<Labels> {
    Some(match *heading.split_whitespace().collect::<Vec<_>>() {
        [worth, facet, act] => {
            Labels::Statement(Worth::from_name(worth)?, Facet::from_name(facet)?, Act::from_name(act)?)
        }
        [kind, facet] => Labels::Request(Kind::from_name(kind)?, Facet::from_name(facet)?),
        _ => return None,
    })
}
