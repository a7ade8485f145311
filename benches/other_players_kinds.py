"""Four kinds of simulated player for other_players.py. They share nothing with the product's crowd.

Their numbers are guesses at how people play, and none is fitted to people.
"""

import math
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from other_players import Board

Spot = tuple[float, float]


def firepower(tower: dict) -> float:
    """Damage a second, as a tooltip would give it."""
    squad = tower["soldiers"] if tower.get("has_soldiers") else {"count": 0, "damage": 0, "interval": 1}
    return tower["damage"] / tower["interval"] + tower["dot"] + squad["count"] * squad["damage"] / squad["interval"]


def is_armed(tower: dict) -> bool:
    return firepower(tower) > 0


@dataclass
class Standing:
    tower: dict
    paid: float


class Player:
    """The bookkeeping that every kind needs. A kind adds `shop`, which is called before each wave."""

    stops_when_lost = True

    def __init__(self, board: "Board", rules: dict, dice: Random) -> None:
        self.board, self.dice = board, dice
        self.limit: int = min(rules.get("max_towers", len(board.slots)), len(board.slots))
        self.refund: float = rules.get("refund", 0.7)
        self.stock = [board.towers[name] for name in rules.get("tower_pool") or board.towers]
        self.basics = [tower for tower in self.stock if not tower["upgrades_from"]]
        self.armed = [tower for tower in self.basics if is_armed(tower)] or self.basics
        self.standing: dict[Spot, Standing] = {}
        self.builds: list[dict] = []
        self.leaks: list[float] = []
        self.earned = self.spent = 0.0
        self.wave = 0
        self.draw_habits()

    def draw_habits(self) -> None:
        raise NotImplementedError

    def shop(self) -> None:
        raise NotImplementedError

    @property
    def gold(self) -> float:
        return self.earned - self.spent

    @property
    def last_leaks(self) -> float:
        return self.leaks[-1] if self.leaks else 0

    def free_slots(self) -> list[Spot]:
        has_room = len(self.standing) < self.limit
        return [slot for slot in self.board.slots if slot not in self.standing] if has_room else []

    def upgrades(self) -> list[tuple[Spot, dict]]:
        pairs = ((slot, tower) for slot in self.standing for tower in self.stock)
        return [(slot, tower) for slot, tower in pairs if tower["upgrades_from"] == self.standing[slot].tower["id"]]

    def resale(self, slot: Spot) -> float:
        return math.floor(self.standing[slot].paid * self.refund)

    def buy(self, slot: Spot, tower: dict) -> None:
        old = self.standing.get(slot)
        self.standing[slot] = Standing(tower, tower["cost"] + (old.paid if old else 0))
        self.spent += tower["cost"]
        self._note(slot, tower, "upgrade" if old else "build")

    def sell(self, slot: Spot) -> None:
        self.spent -= self.resale(slot)
        self._note(slot, self.standing.pop(slot).tower, "sell")

    def _note(self, slot: Spot, tower: dict, action: str) -> None:
        self.builds.append({"tower": tower["id"], "at": list(slot), "wave": self.wave, "action": action})


class Reckoner(Player):
    """Reads the tooltips and the coming wave, and buys the most damage for the gold, by rough sums."""

    TOWER_ERROR, SLOT_ERROR = 0.25, 0.15
    CROWD_FACTOR = (1.2, 2.2)
    # What a full slow is thought to be worth, as a share of the mean firepower in the shop.
    SLOW_WORTH = (0.5, 2.5)
    # How much better a new tower must seem than the one that is sold for it.
    SWAP_GAIN = (1.2, 1.8)
    FLOOR = 0.1

    def draw_habits(self) -> None:
        self.opinion = {tower["id"]: self.dice.lognormvariate(0, self.TOWER_ERROR) for tower in self.stock}
        self.eye = {slot: self.dice.lognormvariate(0, self.SLOT_ERROR) for slot in self.board.slots}
        self.crowd_factor = self.dice.uniform(*self.CROWD_FACTOR)
        self.slow_worth = self.dice.uniform(*self.SLOW_WORTH) * sum(map(firepower, self.armed)) / len(self.armed)
        self.swap_gain = self.dice.uniform(*self.SWAP_GAIN)

    def rate(self, tower: dict) -> float:
        spawns = self.board.level["waves"][self.wave - 1]["spawns"]
        useful = 0.0
        for spawn in spawns:
            enemy = self.board.enemies[spawn["enemy"]]
            if tower["hits"] != ("ground" if enemy["flying"] else "air"):
                dealt = min(max(tower["damage"] - enemy["armour"], 0), spawn["hp"])
                useful += dealt / tower["damage"] if tower["damage"] else 1
        fit = max(useful / len(spawns), self.FLOOR) if spawns else 1
        spread = self.crowd_factor if tower["splash"] or tower["chain"] or tower["aura"] else 1
        slowers = sum(own.tower["slow"] > 0 for own in self.standing.values())
        helped = (len(self.standing) - slowers) / self.limit
        support = self.slow_worth * tower["slow"] * helped / (1 + slowers)
        return (firepower(tower) * spread * fit + support) * self.opinion[tower["id"]]

    def shop(self) -> None:
        while self.buy_best():
            pass

    def buy_best(self) -> bool:
        rates = {tower["id"]: self.rate(tower) for tower in self.stock}

        def worth(slot: Spot, tower: dict) -> float:
            return rates[tower["id"]] * self.board.cover(slot, tower) * self.eye[slot]

        def gain(slot: Spot, tower: dict) -> float:
            return worth(slot, tower) - (worth(slot, self.standing[slot].tower) if slot in self.standing else 0)

        offers = [(slot, tower) for slot in self.free_slots() for tower in self.basics] + self.upgrades()
        offers = [offer for offer in offers if offer[1]["cost"] <= self.gold and gain(*offer) > 0]
        if offers:
            # With gold for more towers than there is room for, the price stops mattering.
            fair_share = self.gold / max(1, self.limit - len(self.standing))
            self.buy(*max(offers, key=lambda offer: gain(*offer) / max(offer[1]["cost"], fair_share, 1)))
            return True
        old = [slot for slot in self.standing if is_armed(self.standing[slot].tower) and not self.is_new(slot)]
        if len(self.standing) < self.limit or not old:
            return False
        worst = min(old, key=lambda slot: worth(slot, self.standing[slot].tower))
        slots = [slot for slot in self.board.slots if slot == worst or slot not in self.standing]
        swaps = [
            (slot, tower) for slot in slots for tower in self.basics if tower["cost"] <= self.gold + self.resale(worst)
        ]
        best = max(swaps, key=lambda swap: worth(*swap), default=None)
        if best is None or worth(*best) <= self.swap_gain * worth(worst, self.standing[worst].tower):
            return False
        self.sell(worst)
        self.buy(*best)
        return True

    def is_new(self, slot: Spot) -> bool:
        return any(build["wave"] == self.wave and tuple(build["at"]) == slot for build in self.builds)


class Veteran(Player):
    """Does no sums, but knows the genre: crowd one bend, mix the towers, add a slow, and trade up when it leaks."""

    BENDS_CONSIDERED = 0.15
    PULL = (0.05, 0.3)
    OPENING_TOWERS = (3, 6)
    SLOW_EVERY = (4, 7)
    UPGRADE_CHANCE = (0.3, 0.8)
    RESERVE = (0.0, 0.25)
    SWAPS_A_BREAK = (1, 3)

    def draw_habits(self) -> None:
        by_cover = sorted(self.board.slots, key=lambda slot: -sum(self.board.cover(slot, own) for own in self.armed))
        self.bend = self.dice.choice(by_cover[: math.ceil(len(by_cover) * self.BENDS_CONSIDERED)])
        self.pull = self.dice.uniform(*self.PULL)
        self.opening = self.dice.randint(*self.OPENING_TOWERS)
        self.slow_every = self.dice.randint(*self.SLOW_EVERY)
        self.upgrade_chance = self.dice.uniform(*self.UPGRADE_CHANCE)
        self.reserve = self.dice.uniform(*self.RESERVE)
        self.swaps = self.dice.randint(*self.SWAPS_A_BREAK)
        self.liking = {tower["id"]: firepower(tower) * (0.5 + self.dice.random()) + 1 for tower in self.basics}

    def place(self, tower: dict) -> None:
        def appeal(slot: Spot) -> float:
            return self.board.cover(slot, tower) / (1 + self.pull * math.dist(slot, self.bend))

        self.buy(max(self.free_slots(), key=appeal), tower)

    def pick(self, towers: list[dict]) -> dict:
        return self.dice.choices(towers, [self.liking[tower["id"]] ** 2 for tower in towers])[0]

    def shop(self) -> None:
        kept = self.gold * self.reserve if self.wave > 1 and not self.last_leaks else 0
        while self.buy_next(self.gold - kept):
            pass
        for _ in range(self.swaps if self.last_leaks else 0):
            self.trade_up()

    def buy_next(self, budget: float) -> bool:
        missing = min(self.opening, self.limit) - len(self.standing)
        upgrades = [offer for offer in self.upgrades() if offer[1]["cost"] <= budget]
        towers = [tower for tower in self.armed if tower["cost"] <= budget] if self.free_slots() else []
        slows = [tower for tower in self.basics if tower["slow"] and tower["cost"] <= budget]
        if upgrades and (not towers or (missing <= 0 and self.dice.random() < self.upgrade_chance)):
            self.buy(*self.dice.choice(upgrades))
        elif slows and self.free_slots() and (len(self.standing) + 1) % self.slow_every == 0:
            self.place(self.dice.choice(slows))
        elif towers:
            cheapest = min(tower["cost"] for tower in towers)
            modest = [tower for tower in towers if tower["cost"] + cheapest * (missing - 1) <= budget]
            self.place(self.pick(modest or towers))
        else:
            return False
        return True

    def trade_up(self) -> None:
        armed = [slot for slot, own in self.standing.items() if is_armed(own.tower)]
        if self.free_slots() or not armed:
            return
        slot = min(armed, key=lambda own: self.standing[own].paid)
        old, budget = self.standing[slot], self.gold + self.resale(slot)
        better = [
            own for own in self.armed if old.paid < own["cost"] <= budget and firepower(own) > firepower(old.tower)
        ]
        if better:
            self.sell(slot)
            self.place(self.pick(better))


class Dabbler(Player):
    """Buys whatever catches the eye, drops it near the road, and often starts the wave with gold in hand."""

    stops_when_lost = False
    SKIP_CHANCE = (0.1, 0.4)
    BORED_CHANCE = (0.1, 0.35)
    GLANCES = (1, 3)
    OPENING_TOWERS = 2

    def draw_habits(self) -> None:
        self.skip_chance = self.dice.uniform(*self.SKIP_CHANCE)
        self.bored_chance = self.dice.uniform(*self.BORED_CHANCE)
        self.glances = self.dice.randint(*self.GLANCES)

    def shop(self) -> None:
        if self.wave > 1 and self.dice.random() < self.skip_chance / (1 + (self.last_leaks > 0)):
            return
        while len(self.standing) < self.OPENING_TOWERS or self.dice.random() > self.bored_chance:
            offers, free = self.upgrades(), self.free_slots()
            for tower in (self.basics if self.standing else self.armed) if free else []:
                seen = self.dice.sample(free, min(self.glances, len(free)))
                offers.append((max(seen, key=lambda slot: self.board.cover(slot, tower)), tower))
            # An opening tower leaves something for the next.
            budget = self.gold / max(1, self.OPENING_TOWERS - len(self.standing))
            offers = [own for own in offers if own[1]["cost"] <= budget] or [
                own for own in offers if own[1]["cost"] <= self.gold
            ]
            if not offers:
                return
            self.buy(*self.dice.choice(offers))


class Loyalist(Player):
    """Lines one stretch of road with a favourite tower, and seldom returns to the shop until something leaks."""

    # Where on the road it builds: most meet the enemy at the gate, and some guard the base.
    STRETCHES = (0.0, 0.0, 0.1, 0.5, 1.0)
    SCATTER = 0.08
    CALM_LEAKS = (0, 2)
    IDLE_BUY_CHANCE = (0.2, 0.6)
    STRAY_CHANCE = (0.05, 0.3)
    PANIC_BUYS = (2, 5)

    def draw_habits(self) -> None:
        starters = [tower for tower in self.armed if 2 * tower["cost"] <= self.board.level["gold"]]
        self.favourite = self.dice.choice(starters or [min(self.armed, key=lambda tower: tower["cost"])])
        stretch = self.dice.choice(self.STRETCHES)
        self.rank = {
            slot: abs(at - stretch) + self.dice.gauss(0, self.SCATTER) for slot, at in self.board.progress.items()
        }
        self.calm_leaks = self.dice.randint(*self.CALM_LEAKS)
        self.idle_buy_chance = self.dice.uniform(*self.IDLE_BUY_CHANCE)
        self.stray_chance = self.dice.uniform(*self.STRAY_CHANCE)
        self.panic_buys = self.dice.randint(*self.PANIC_BUYS)

    def shop(self) -> None:
        is_alarmed = self.wave == 1 or self.last_leaks > self.calm_leaks
        for _ in range(self.panic_buys if is_alarmed else int(self.dice.random() < self.idle_buy_chance)):
            strays = self.wave > 1 and self.dice.random() < self.stray_chance
            tower = self.dice.choice(self.basics) if strays else self.favourite
            slots = [slot for slot in self.free_slots() if self.board.cover(slot, tower) > 0]
            upgrades = [offer for offer in self.upgrades() if offer[1]["cost"] <= self.gold]
            if slots and tower["cost"] <= self.gold:
                self.buy(min(slots, key=self.rank.__getitem__), tower)
            elif upgrades:
                self.buy(*upgrades[0])


KINDS: dict[str, type[Player]] = {
    "sensible-a": Reckoner,
    "sensible-b": Veteran,
    "careless-a": Dabbler,
    "careless-b": Loyalist,
}
