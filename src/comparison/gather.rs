//! Sorts runs into versions, people and comparisons.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Question, Version};
use crate::model::{Answers, LevelId, Project, Recording, limits};

/// What one sitting said of each version that it played, in the order of the versions.
pub type Person = Vec<(usize, Answers)>;

#[derive(Default)]
pub struct Group {
    pub versions: Vec<Version>,
    pub people: Vec<Person>,
}

/// Runs are of one version only if all of this is the same: its name, its level, and the number of its contents.
type Identity<'a> = (&'a str, &'a LevelId, Option<usize>);

/// Numbers the different levels that were played, and reads each shared copy once.
#[derive(Default)]
struct Contents {
    by_address: HashMap<*const Project, usize>,
    by_text: HashMap<String, usize>,
}

impl Contents {
    fn number(&mut self, played: &Arc<Project>) -> usize {
        *self.by_address.entry(Arc::as_ptr(played)).or_insert_with(|| {
            let (text, next) =
                (serde_json::to_string(played).expect("a project has string keys only"), self.by_text.len());
            *self.by_text.entry(text).or_insert(next)
        })
    }
}

/// Two versions are in one group if a sitting played both. Those that nobody played beside another share the last.
pub fn groups<'a>(runs: impl IntoIterator<Item = &'a Recording>) -> Vec<Group> {
    let mut contents = Contents::default();
    let identify = |run: &'a Recording| {
        Some(((run.compared_as.as_deref()?, &run.level, run.played.as_ref().map(|own| contents.number(own))), run))
    };
    let runs: Vec<(Identity, _)> = runs.into_iter().filter_map(identify).collect();
    let mut identities = Vec::from_iter(runs.iter().map(|own| own.0));
    identities.sort_unstable();
    identities.dedup();
    let people = people(runs.iter().map(|(own, run)| (identities.partition_point(|other| other < own), *run)));

    let (mut groups, mut places) = (BTreeMap::<usize, Group>::new(), Vec::new());
    let keys = group_keys(identities.len(), &people);
    for (version, key) in versions(&identities).zip(&keys) {
        let versions = &mut groups.entry(*key).or_default().versions;
        places.push(versions.len());
        versions.push(version);
    }
    for person in people {
        let group = groups.entry(keys[person[0].0]).or_default();
        group.people.push(person.into_iter().map(|(version, answers)| (places[version], answers)).collect());
    }
    groups.into_values().collect()
}

/// `identities` are sorted, so those of one name are together.
fn versions(identities: &[Identity]) -> impl Iterator<Item = Version> {
    identities.chunk_by(|a, b| a.0 == b.0).flat_map(|namesakes| {
        namesakes.iter().zip(1..).map(move |(&(name, level, _), number)| Version {
            name: if namesakes.len() > 1 { format!("{name} ({number})") } else { name.to_owned() },
            level: level.clone(),
        })
    })
}

/// Of a sitting's answers to one question about one version, the first counts. A run with no sitting is a person.
fn people<'a>(runs: impl Iterator<Item = (usize, &'a Recording)>) -> Vec<Person> {
    let mut runs = Vec::from_iter(runs);
    runs.sort_by_key(|(_, run)| run.sitting);
    let sitting = |run: &Recording| run.sitting.map(|own| own.id);
    let person = |runs: &[(usize, &Recording)]| {
        let mut said = BTreeMap::<usize, Answers>::new();
        for &(version, run) in runs {
            // No playtest has more, and the work grows with their square.
            if said.len() < limits::COMPARED || said.contains_key(&version) {
                let (first, mut later) = (said.entry(version).or_default(), run.answers);
                for question in Question::ALL {
                    let given = question.answer_in(&mut later).filter(|own| (1..=Answers::TOP).contains(own));
                    let kept = question.answer_in(first);
                    *kept = kept.or(given);
                }
            }
        }
        Person::from_iter(said)
    };
    runs.chunk_by(|a, b| sitting(a.1).is_some() && sitting(a.1) == sitting(b.1)).map(person).collect()
}

/// By version: the first version that it is linked to, or `usize::MAX` if there is no other.
fn group_keys(versions: usize, people: &[Person]) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); versions];
    for pair in people.iter().flat_map(|person| person.windows(2)) {
        neighbours[pair[0].0].push(pair[1].0);
        neighbours[pair[1].0].push(pair[0].0);
    }
    let mut keys = vec![usize::MAX; versions];
    for first in 0..versions {
        let mut waiting = std::mem::take(&mut neighbours[first]);
        while let Some(version) = waiting.pop() {
            keys[version] = first;
            waiting.append(&mut neighbours[version]);
        }
    }
    keys
}
