//! `wavewright flock`

use super::{Verdict, output};
use crate::flock::{Findings, Rule, Steering, TankSettings, Walls, run_experiment};
use crate::formats::number;
use crate::model::Bounds;
use crate::workflow::Failure;

/// Fish times runs. The experiment takes a few minutes at this limit.
const MOST_FISH_HOURS: u32 = 50_000;

#[derive(clap::Args)]
#[command(
    after_help = "Lengths are in body lengths (BL); the paper's is 4 cm.\n\nExample:\n  wavewright flock --interaction 3 --walls reflect --runs 20"
)]
pub struct Arguments {
    /// Neighbours this near are approached and aligned with
    #[arg(long, value_name = "BL", default_value_t = 2.0, value_parser = up_to(1_000.0))]
    interaction: f64,
    /// Neighbours this near are avoided
    #[arg(long, value_name = "BL", default_value_t = 1.0, value_parser = up_to(1_000.0))]
    avoidance: f64,
    /// Hours in the tank, each from a new start
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_FISH_HOURS)))]
    runs: u32,
    /// Another seed gives other starts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Fish in the tank
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1_000))]
    fish: u32,
    /// Swimming speed
    #[arg(long, value_name = "BL/s", default_value_t = 1.25, value_parser = up_to(100.0))]
    speed: f64,
    /// The fastest turn; 32 is no cap
    #[arg(long, value_name = "RAD/s", default_value_t = 2.0, value_parser = up_to(1_000.0))]
    turn_rate: f64,
    /// The usual error in each step's heading
    #[arg(long, value_name = "RAD", default_value_t = 0.01, value_parser = up_to(10.0))]
    noise: f64,
    /// The share of fish that want to swim east
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = up_to(1.0))]
    informed: f64,
    /// How much that wish counts, against 1 for the neighbours
    #[arg(long, value_name = "W", default_value_t = 0.5, value_parser = up_to(100.0))]
    goal_weight: f64,
    /// Fish chained by steps this short are one group
    #[arg(long, value_name = "BL", default_value_t = 4.0, value_parser = up_to(1_000.0))]
    group_distance: f64,
    /// What a fish does at the glass
    #[arg(long, ignore_case = true, default_value = "smooth")]
    walls: Walls,
    /// How neighbours are combined
    #[arg(long, ignore_case = true, default_value = "summed")]
    rule: Rule,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = number::parse(text).map_err(|error| error.to_string())?;
        Bounds(0.0, most).refuses(value).map_or(Ok(value), |cause| Err(format!("it {cause}")))
    }
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let Arguments {
        interaction,
        avoidance,
        runs,
        seed,
        fish,
        speed,
        turn_rate,
        noise,
        informed,
        goal_weight,
        group_distance,
        walls,
        rule,
        json,
    } = *arguments;
    if fish * runs > MOST_FISH_HOURS {
        return Err(Failure::Request(format!("--fish times --runs may be at most {MOST_FISH_HOURS}")));
    }
    let steering = Steering { avoidance, interaction, turn_rate, noise, goal_weight };
    let findings = run_experiment(
        TankSettings { fish, speed, steering, informed, walls, rule, group_distance, ..TankSettings::default() },
        runs,
        seed,
    );
    output::print(&if json { format!("{}\n", serde_json::json!(findings)) } else { table(&findings, runs) })?;
    Ok(Verdict::Done)
}

fn table(findings: &Findings, runs: u32) -> String {
    let row = |(share, size): (&f64, u32)| {
        format!("{size:>10}  {:>5.1}%  {}", share * 100.0, "#".repeat((share * 50.0).round() as usize))
            .trim_end()
            .to_owned()
            + "\n"
    };
    let rows: String = findings.group_sizes.iter().zip(1..).filter(|own| *own.0 > 0.0).map(row).collect();
    let met = &findings.minutes_to_unite;
    let when = if met.is_empty() {
        String::new()
    } else {
        format!(", after a mean of {:.0} minutes", met.iter().sum::<f64>() / met.len() as f64)
    };
    format!(
        "Group size   Share\n{rows}\nMean polarisation {:.2}. All the fish met in {} of {runs} runs{when}.\n",
        findings.polarisation,
        met.len()
    )
}
