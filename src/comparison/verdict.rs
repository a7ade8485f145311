//! Which versions the answers put above which, and how to say it.

use std::collections::BTreeMap;

use super::statistics::Differences;
use super::{Question, Version};

/// The most often that one question's verdict names any lead among versions that are all alike.
const FALSE_LEADS: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Those who answered for two versions or more. The verdict rests on them alone.
    pub people: usize,
    /// Set if not even full agreement among them could show a lead: how many must rate the same two before it can.
    pub needs: Option<usize>,
    /// The surest first.
    pub leads: Vec<Lead>,
}

/// One version is rated above another, by more than chance explains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lead {
    pub higher: usize,
    pub lower: usize,
    /// The mean, over the people who rated both.
    pub points: f64,
    pub people: usize,
    /// Before the correction for several pairs.
    pub p_value: f64,
}

impl Verdict {
    /// Each person's answers are with their versions, in the order of those.
    pub(super) fn of(answers: &[Vec<(usize, u32)>]) -> Self {
        let mut pairs = BTreeMap::<[usize; 2], Differences>::new();
        for person in answers {
            for (at, first) in person.iter().enumerate() {
                person[at + 1..]
                    .iter()
                    .for_each(|other| pairs.entry([first.0, other.0]).or_default().add(first.1, other.1));
            }
        }
        let lead = |(&[first, second], own): (&[usize; 2], &Differences)| {
            let (higher, lower) = if own.sum > 0 { (first, second) } else { (second, first) };
            let (people, p_value) = (own.people(), own.p_value());
            Lead { higher, lower, points: own.sum.abs() as f64 / people as f64, people, p_value }
        };
        let mut tests = Vec::from_iter(pairs.iter().map(lead));
        tests.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        // Holm's correction: the surest pair meets the strictest bar, and each later one a looser.
        let passed = tests.iter().zip((1..=tests.len()).rev());
        let leads = passed.take_while(|(test, left)| test.p_value * *left as f64 <= FALSE_LEADS).map(|own| *own.0);
        // If n people all agree, the p-value is 2 in 2 to the n.
        let fewest = (2.0 * tests.len().max(1) as f64 / FALSE_LEADS).log2().ceil() as usize;
        Self {
            people: answers.iter().filter(|person| person.len() > 1).count(),
            needs: tests.iter().all(|test| test.people < fewest).then_some(fewest),
            leads: leads.collect(),
        }
    }

    /// The one that leads every other, of so many versions.
    pub fn top(&self, versions: usize) -> Option<usize> {
        let leads_all =
            |&version: &usize| self.leads.iter().filter(|own| own.higher == version).count() + 1 == versions;
        self.leads.iter().map(|own| own.higher).find(leads_all)
    }

    pub(super) fn describe(&self, question: Question, versions: &[Version]) -> String {
        let (more, most) = match question {
            Question::Fun => ("more fun", "the most fun"),
            Question::Difficulty => ("harder", "the hardest"),
        };
        let people = format!("{} {}", self.people, if self.people == 1 { "person" } else { "people" });
        let rated = format!("{people} rated {}", if versions.len() == 2 { "both" } else { "two or more" });
        if let Some(needs) = self.needs {
            return format!("Too few to tell: {rated}. It takes at least {needs} who rate the same two.");
        }
        if self.leads.is_empty() {
            return format!(
                "None is clearly {more}. {rated}, and chance could explain their answers. That does not show that the versions are alike."
            );
        }
        let name = |version: usize| format!("\"{}\"", versions[version].name);
        let top = self.top(versions.len()).filter(|_| versions.len() > 2);
        let lead = |&Lead { higher, lower, points, people, .. }: &Lead| {
            format!(
                "{} is rated {more} than {}, by {points:.1} points among {people} people.",
                name(higher),
                name(lower)
            )
        };
        let is_partial = self.leads.len() < versions.len() * (versions.len() - 1) / 2;
        let sentences = (top.map(|top| format!("{} is {most}.", name(top))).into_iter())
            .chain(self.leads.iter().map(lead))
            .chain(is_partial.then(|| "No other difference is clear.".to_owned()));
        Vec::from_iter(sentences).join("\n")
    }
}
