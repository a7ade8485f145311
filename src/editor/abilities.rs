//! What an edit to an ability starts from, so that it is valid at once.

use crate::model::effects::{About, Input, Lands, Zone};
use crate::model::{
    Ability, EnemyId, Owner, Project, Reach, Split, Status, StatusId, Trigger, Unit, limits, unused_id,
};

/// What an ability can name. It is apart from the project, so that any row of that can be edited beside it.
pub struct Names<'a> {
    pub statuses: &'a mut Vec<Status>,
    /// Each with its title. One that has the ability comes last.
    pub enemies: Vec<(EnemyId, String)>,
}

impl Project {
    pub fn enemy_names(&self, bearer: Option<usize>) -> Vec<(EnemyId, String)> {
        let mut names = Vec::from_iter(self.enemies.iter().map(|enemy| (enemy.id.clone(), enemy.title().to_owned())));
        bearer.inspect(|&row| names[row..].rotate_left(1));
        names
    }
}

impl Names<'_> {
    /// `None` if the project has all that it may.
    pub fn new_status(&mut self) -> Option<StatusId> {
        let id = unused_id("status", self.statuses.iter().map(|status| status.id.as_ref()));
        (self.statuses.len() < limits::STATUSES).then(|| self.statuses.push(Status::new(&id, Some(3.0))))?;
        Some(StatusId(id))
    }

    pub fn another_summon(&self) -> Option<Split> {
        self.enemies.first().map(|(enemy, _)| Split { enemy: enemy.clone(), count: 2 })
    }

    /// Gives an ability the effect with this key, and a reach that suits it.
    pub fn add_effect(&mut self, ability: &mut Ability, owner: Owner, key: &str) {
        let is_first = ability.effects().is_empty();
        let Some((about, input)) = ability.inputs().into_iter().find(|(about, _)| about.key == key) else { return };
        match input {
            Input::Amount(amount) => *amount = Some(usual_amount(about)),
            Input::Status(status) => {
                *status = self.statuses.first().map(|status| status.id.clone()).or_else(|| self.new_status())
            }
            Input::Enemy(enemy) => *enemy = self.another_summon().map(|split| split.enemy),
            Input::Enemies(splits) => *splits = Some(Vec::from_iter(self.another_summon())),
            Input::Zone(zone) => {
                *zone = Some(Zone { radius: 1.0, duration: Some(3.0), charges: 0, abilities: vec![blank(Owner::Zone)] })
            }
        }
        if is_first && owner != Owner::Enemy && ability.to == Reach::Itself && about.lands != Lands::Once {
            ability.to = if ability.when.has_target() { Reach::Target } else { Reach::Enemies };
        }
    }
}

fn usual_amount(about: &About) -> f64 {
    match about.unit {
        Unit::Share => 0.2,
        Unit::Tiles => 1.0,
        _ => 10.0,
    }
}

/// One to start from.
pub fn blank(owner: Owner) -> Ability {
    match owner {
        Owner::Enemy => Ability { heal_share: Some(0.1), ..Ability::every(5.0, Reach::Itself) },
        Owner::Zone => Ability { damage: Some(5.0), ..Ability::every(0.5, Reach::Enemies) },
        Owner::Tower | Owner::Troop => Ability { damage: Some(5.0), ..Ability::new(Trigger::Hit, Reach::Target) },
    }
}

/// The places of the statuses that these give, their zones included.
pub fn statuses_given<'a>(statuses: &[Status], abilities: impl Iterator<Item = &'a Ability>) -> Vec<usize> {
    let given = Vec::from_iter(abilities.flat_map(Ability::with_inner).filter_map(|ability| ability.apply.as_ref()));
    (0..statuses.len()).filter(|&place| given.contains(&&statuses[place].id)).collect()
}
