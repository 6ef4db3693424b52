//! Telling when two paths are one place, so that no result lands on a photo or on another result.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// The most links that a system follows.
const MOST_LINKS: usize = 40;

/// The paths that the photos are read through, symbolic links included, and those that results have been given.
pub struct Places {
    /// How many photos are read through each path.
    read: HashMap<String, usize>,
    claimed: HashSet<String>,
}

impl Places {
    pub fn new<'a>(photos: impl Iterator<Item = &'a Path>) -> Self {
        let mut read = HashMap::new();
        let mut own = HashSet::new();
        for photo in photos {
            let follow = |link: &PathBuf| Some(identity(&link.with_file_name(link.read_link().ok()?)));
            let chain = std::iter::successors(Some(identity(photo)), follow).take(MOST_LINKS);
            for (step, place) in chain.enumerate() {
                // On a case-sensitive disk a.jpg and A.JPG count once, so that each may be replaced by its own result.
                if step > 0 || own.insert(folded(&place)) {
                    *read.entry(folded(&place)).or_default() += 1;
                }
            }
        }
        Self { read, claimed: HashSet::new() }
    }

    /// Takes `name` for the result of `photo`, if it is free. A photo may be replaced by its own result,
    /// if the user allows overwriting, unless another photo is a link to it.
    pub fn claim(&mut self, name: &Path, photo: &Path) -> bool {
        let place = identity(name);
        match self.read.get(&folded(&place)) {
            Some(&readers) => readers == 1 && place == identity(photo),
            None => self.claimed.insert(folded(&place)),
        }
    }
}

/// The canonical form of a path that may not exist yet. A symbolic link to a file is not followed.
pub fn identity(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or(path.into()).components() {
        if component == Component::ParentDir {
            place.pop();
        } else {
            place.push(component);
        }
        if place.is_dir() {
            place = place.canonicalize().unwrap_or(place);
        }
    }
    place
}

/// Names that differ only in case count as the same, as they are on most disks.
fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
