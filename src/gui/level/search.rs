//! The search's settings.

use crate::gui::widgets::Form;
use crate::model::{Bounds, Method, SearchSettings, limits};

pub fn ui(form: &mut Form, search: &mut SearchSettings) {
    let help = "Evolve searches the whole level and keeps the rules.\nPaper is the algorithm of Cho and Kang (2011), which keeps none.";
    form.choice(("method", "Method", help), &mut search.method, [(Method::Evolve, "evolve"), (Method::Paper, "paper")]);
    form.number(
        ("seed", "Search seed", "The same seed gives the same waves."),
        &mut search.seed,
        Bounds(0.0, u32::MAX.into()),
        "",
    );
    let help = "How many answers to look for.";
    form.number(
        ("candidates", "Answers", help),
        &mut search.candidates,
        Bounds(1.0, limits::CANDIDATES.into()),
        "candidates",
    );
    let help = "Fights after which a candidate is no longer improved.";
    form.optional(("budget", "Budget", help), &mut search.budget, 100_000, Bounds(1.0, u32::MAX.into()));
    if search.method != Method::Paper {
        return;
    }
    let paper = &mut search.paper;
    for (words, value, most) in [
        (("paper.population", "Population", "Chromosomes in a generation."), &mut paper.population, 1_000.0),
        (
            ("paper.parents", "Parents", "The best chromosomes, which breed the next generation."),
            &mut paper.parents,
            999.0,
        ),
        (("paper.generations", "Generations", "The most generations for one wave."), &mut paper.generations, 100_000.0),
        (("paper.block_size", "Block size", "The most enemies in a block."), &mut paper.block_size, 500.0),
        (("paper.blocks", "Blocks", "The most blocks in a chromosome."), &mut paper.blocks, 40.0),
    ] {
        form.number(words, value, Bounds(1.0, most), "");
    }
    form.number(
        ("paper.mutation", "Mutation", "The chance that a child's block is redrawn."),
        &mut paper.mutation,
        Bounds::SHARE,
        "share",
    );
    let help = "The chance that crossover takes the block with the higher sum of parameters.";
    form.number(("paper.mask_bias", "Mask bias", help), &mut paper.mask_bias, Bounds::SHARE, "share");
}
