//! What the answers in blind comparisons are taken to show. Every tester here is simulated.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use wavewright::unstable::comparison::{Analysis, Comparison, Counts, Question};
use wavewright::unstable::model::{Answers, Layout, Recording, Sitting};

use crate::support::three_guns;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const TRIALS: u64 = 2_000;

/// It is rated as hard as it is not fun. 0 is no answer.
fn run(person: u32, number: u32, name: &str, fun: u32) -> Recording {
    let mut run = Recording::new("level".into(), Layout::default(), Vec::new());
    (run.sitting, run.compared_as) = (Some(Sitting { id: person, run: number }), Some(name.to_owned()));
    run.answers = if fun == 0 { Answers::default() } else { Answers { fun: Some(fun), difficulty: Some(6 - fun) } };
    run
}

/// A row for each person, and a column for each version.
pub fn table<const N: usize>(rows: &[[u32; N]]) -> Vec<Recording> {
    let runs = |(row, person): (&[u32; N], u32)| {
        Vec::from_iter((0..N).map(|at| run(person, at as u32 + 1, NAMES[at], row[at])))
    };
    rows.iter().zip(0..).flat_map(runs).collect()
}

fn only(runs: &[Recording]) -> Comparison {
    let [comparison] = Analysis::of(runs).comparisons.try_into().unwrap();
    comparison
}

/// The share of playtests with a lead for fun that `counts`. Each person has a mood, and each answer some noise.
fn share_of_leads<const N: usize>(people: usize, means: [f64; N], counts: impl Fn(usize) -> bool) -> f64 {
    let has_lead = |&seed: &u64| {
        let mut rng = Rng::seed_from_u64(seed);
        let person = |_| {
            let mood = rng.random_range(-1.0..1.0);
            means.map(|mean| (mean + mood + rng.random_range(-1.25..1.25_f64)).round().clamp(1.0, 5.0) as u32)
        };
        only(&table(&Vec::from_iter((0..people).map(person)))).fun.verdict.leads.iter().any(|lead| counts(lead.higher))
    };
    (0..TRIALS).filter(has_lead).count() as f64 / TRIALS as f64
}

#[test]
fn versions_that_are_alike_seldom_get_a_winner_and_a_real_difference_is_found() {
    for people in [5, 10, 20, 40, 100] {
        let false_leads = [share_of_leads(people, [3.0; 2], |_| true), share_of_leads(people, [3.0; 4], |_| true)];
        let found =
            [0.5, 1.0].map(|gap| share_of_leads(people, [3.0 - gap / 2.0, 3.0 + gap / 2.0], |higher| higher == 1));
        println!("{people} people: false leads among 2 and 4 {false_leads:?}; gaps of 0.5 and 1 found {found:?}");
        assert!(false_leads.iter().all(|&share| share <= 0.05));
        assert!(people < 20 || found[1] > 0.85);
        assert!(people < 100 || found[0] > 0.95);
    }
}

#[test]
fn the_p_value_is_that_of_trying_every_way_to_flip_the_differences() {
    let rows = [[5, 1], [4, 2], [5, 2], [3, 3], [4, 3], [2, 3], [5, 3], [4, 1], [3, 2], [5, 4], [4, 2]];
    let differences = rows.map(|[a, b]| a as i32 - b as i32);
    let flipped =
        |way: u32| (0..rows.len()).map(|at| differences[at] * if way >> at & 1 == 1 { -1 } else { 1 }).sum::<i32>();
    let as_far = (0..1 << rows.len()).filter(|&way| flipped(way).abs() >= flipped(0)).count();
    let comparison = only(&table(&rows));
    assert!((comparison.fun.verdict.leads[0].p_value - as_far as f64 / 2_048.0).abs() < 1e-12);
    assert_eq!(
        comparison.describe(Question::Fun),
        "\"a\" is rated more fun than \"b\", by 1.6 points among 11 people."
    );
    assert_eq!(
        comparison.describe(Question::Difficulty),
        "\"b\" is rated harder than \"a\", by 1.6 points among 11 people."
    );
}

#[test]
fn a_lead_takes_six_people_and_more_with_more_versions() {
    let said = |runs: Vec<Recording>| only(&runs).describe(Question::Fun);
    assert_eq!(
        said(table(&[[5, 1]; 5])),
        "Too few to tell: 5 people rated both. It takes at least 6 who rate the same two."
    );
    assert!(said(table(&[[5, 1]; 6])).starts_with("\"a\" is rated more fun"));
    assert!(said(table(&[[5, 1, 1]; 6])).contains("at least 7"));
    let of_three = said(table(&[[5, 1, 1]; 7]));
    assert!(of_three.starts_with("\"a\" is the most fun.") && of_three.ends_with("No other difference is clear."));
    assert!(!said(table(&[[5, 5, 1]; 7])).contains("the most"));
    assert!(said(table(&[[3, 3]; 9])).starts_with("None is clearly more fun. 9 people rated both"));
}

#[test]
fn a_sitting_counts_once_and_only_pairs_bear_on_the_verdict() {
    let replays = (3..40).rev().map(|number| run(1, number, NAMES[number as usize % 2], 4 + number % 2));
    let mut runs = Vec::from_iter(replays.chain([run(1, 1, "a", 2), run(1, 2, "b", 0)]));
    runs.extend((10..30).map(|person| run(person, 1, "a", 1)));
    runs.push(Recording::new("level".into(), Layout::default(), Vec::new()));
    let Comparison { people, fun, .. } = only(&runs);
    assert_eq!(fun.counts, [Counts([20, 1, 0, 0, 0]), Counts([0, 0, 0, 0, 1])]);
    assert_eq!((people, fun.verdict.people, fun.verdict.leads), (21, 1, Vec::new()));
}

#[test]
fn namesakes_with_other_contents_are_not_pooled() {
    let with_lives = |mut run: Recording, lives: u32| {
        run.played = Some(Arc::new(three_guns(json!({}), json!({"lives": lives}))));
        run
    };
    let playtest =
        |person, lives| [with_lives(run(person, 1, "a", 5), lives), with_lives(run(person, 2, "b", 1), lives + 1)];
    let runs = [playtest(1, 10), playtest(2, 20), playtest(3, 10)].concat();
    let told =
        |own: &Comparison| (Vec::from_iter(own.versions.iter().map(|own| own.name.as_str())).join(", "), own.people);
    let all = Vec::from_iter(Analysis::of(&runs).comparisons.iter().map(told));
    assert_eq!(all, [("a (1), b (1)".to_owned(), 2), ("a (2), b (2)".to_owned(), 1)]);
    assert_eq!(told(&only(&[run(1, 1, "a", 3), run(2, 1, "b", 3)])), ("a, b".to_owned(), 2));
}

#[test]
fn the_interval_holds_the_true_mean_as_often_as_it_claims() {
    let mut rng = Rng::seed_from_u64(1);
    for pool in [&[1, 2, 3, 4, 5][..], &[1, 5], &[3, 4, 4, 5], &[1, 4, 5, 5, 5, 5, 5, 5]] {
        let truth = pool.iter().sum::<usize>() as f64 / pool.len() as f64;
        for people in [2, 5, 10, 30, 100] {
            let holds = |_: &u64| {
                let mut counts = Counts::default();
                (0..people).for_each(|_| counts.0[pool[rng.random_range(0..pool.len())] - 1] += 1);
                counts.interval().is_some_and(|[low, high]| (low..=high).contains(&truth))
            };
            let share = (0..TRIALS).filter(holds).count() as f64 / TRIALS as f64;
            println!("{pool:?}, {people} people: {share}");
            assert!(share > 0.92 && (people < 100 || share < 0.98));
        }
    }
}

#[test]
fn ten_thousand_runs_are_judged_at_once() {
    let (mut rng, played) = (Rng::seed_from_u64(1), Arc::new(three_guns(json!({}), json!({}))));
    let mut runs = table(&Vec::from_iter((0..5_000).map(|_| [rng.random_range(1..=5), rng.random_range(2..=5)])));
    runs.iter_mut().for_each(|run| run.played = Some(played.clone()));
    let start = cpu_time::ThreadTime::now();
    let verdict = only(&runs).fun.verdict;
    println!("{:?}", start.elapsed());
    assert!(start.elapsed().as_secs_f64() < 0.5 && (verdict.people, verdict.top(2)) == (5_000, Some(1)));
}
