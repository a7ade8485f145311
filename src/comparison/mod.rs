//! What testers said of the versions in blind comparisons, and what that shows.

mod gather;
mod statistics;
mod verdict;

pub use statistics::Counts;
pub use verdict::{Lead, Verdict};

use crate::model::{Answers, LevelId, Recording};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    pub comparisons: Vec<Comparison>,
}

/// Versions that testers played side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// By name.
    pub versions: Vec<Version>,
    /// The sittings that played any of them.
    pub people: usize,
    pub fun: Ratings,
    pub difficulty: Ratings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    /// The designer's, with a number after it if another version with other contents has it too.
    pub name: String,
    pub level: LevelId,
}

/// The answers to one question.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    /// By version.
    pub counts: Vec<Counts>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Fun,
    Difficulty,
}

impl Question {
    pub const ALL: [Self; 2] = [Self::Fun, Self::Difficulty];

    pub fn name(self) -> &'static str {
        ["Fun", "Difficulty"][self as usize]
    }

    pub fn wording(self) -> &'static str {
        ["How much fun was it?", "How hard was it?"][self as usize]
    }

    /// What the answers from 1 up mean.
    pub fn scale(self) -> [&'static str; Answers::TOP as usize] {
        match self {
            Self::Fun => ["No fun", "A little", "Some fun", "Good fun", "Great fun"],
            Self::Difficulty => ["Far too easy", "Too easy", "About right", "Too hard", "Far too hard"],
        }
    }

    pub fn answer_in(self, answers: &mut Answers) -> &mut Option<u32> {
        match self {
            Self::Fun => &mut answers.fun,
            Self::Difficulty => &mut answers.difficulty,
        }
    }
}

impl Analysis {
    /// Runs that are of no comparison are passed over.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Recording>) -> Self {
        let comparison = |gather::Group { versions, people }| {
            let [fun, difficulty] = Question::ALL.map(|question| Ratings::of(question, versions.len(), &people));
            Comparison { versions, people: people.len(), fun, difficulty }
        };
        Self { comparisons: gather::groups(runs).into_iter().map(comparison).collect() }
    }

    /// Those in which a version of this level took part.
    pub fn of_level(&self, level: &LevelId) -> Self {
        let has_it = |own: &&Comparison| own.versions.iter().any(|version| version.level == *level);
        Self { comparisons: self.comparisons.iter().filter(has_it).cloned().collect() }
    }
}

impl Ratings {
    fn of(question: Question, versions: usize, people: &[gather::Person]) -> Self {
        let answers_of = |person: &gather::Person| {
            let given = |&(version, mut all): &(usize, Answers)| Some((version, (*question.answer_in(&mut all))?));
            Vec::from_iter(person.iter().filter_map(given))
        };
        let answers = Vec::from_iter(people.iter().map(answers_of));
        let mut counts = vec![Counts::default(); versions];
        answers.iter().flatten().for_each(|&(version, answer)| counts[version].add(answer));
        Self { counts, verdict: Verdict::of(&answers) }
    }
}

impl Comparison {
    pub fn ratings(&self, question: Question) -> &Ratings {
        match question {
            Question::Fun => &self.fun,
            Question::Difficulty => &self.difficulty,
        }
    }

    /// The verdict in a few sentences.
    pub fn describe(&self, question: Question) -> String {
        self.ratings(question).verdict.describe(question, &self.versions)
    }
}
