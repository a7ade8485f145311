//! Generates every level of a project and prints its export. `cargo run --example generate -- preset:classic`

fn main() -> Result<(), wavewright::Error> {
    let source = std::env::args().nth(1).unwrap_or_else(|| "preset:classic".to_owned());
    let mut project = wavewright::Project::load(source)?;
    for level in project.level_ids() {
        let found = project.generate(&level, 1)?;
        let misses = found.waves.iter().filter(|wave| wave.misses).count();
        eprintln!("{level}: {misses} of {} waves miss, after {} fights", found.waves.len(), found.simulations);
    }
    print!("{}", project.export_json()?);
    Ok(())
}
