"""General words, each with more specific ones. The lists are model-written.

A head that is trained on them sees no word, only the base's judgement of each pair. They need not
be complete, then, but should run from easy pairs to ones that a base gets wrong.
"""


def _table(text: str) -> dict[str, list[str]]:
    entries = (line.split(":") for line in text.strip().splitlines())
    return {general.strip(): specific.split() for general, specific in entries}


NOUNS = _table("""
    animal: dog horse goat rabbit lizard bird insect fish otter camel reptile
    mammal: whale fox bat deer cow rodent
    dog: beagle collie terrier spaniel puppy greyhound husky mastiff
    bird: owl heron sparrow parrot gull finch swan hawk
    fish: trout salmon carp herring shark
    insect: ant beetle wasp moth
    horse: pony mare stallion colt
    snake: cobra viper python
    plant: tree fern shrub cactus herb vine
    tree: oak birch willow maple cedar sapling
    flower: tulip lily orchid poppy carnation
    fruit: plum pear mango melon berry
    vegetable: carrot leek turnip cabbage
    dessert: cake pudding tart sundae
    cake: cheesecake cupcake
    meal: breakfast supper picnic banquet
    drink: coffee lemonade cocktail beer cider
    vehicle: truck bus tractor scooter car ambulance sled
    car: sedan taxi limousine hatchback jeep
    boat: canoe ferry kayak yacht barge dinghy
    ship: tanker frigate freighter
    aircraft: helicopter glider jet
    tool: hammer wrench chisel rake drill
    weapon: sword spear pistol crossbow
    knife: dagger scalpel cleaver
    instrument: cello trumpet banjo oboe harp
    device: phone camera thermostat laptop
    machine: printer loom lathe robot
    container: jar barrel crate bucket bottle
    bag: satchel handbag rucksack
    seat: chair stool bench pew
    chair: armchair recliner throne
    garment: shirt coat skirt sweater robe
    hat: beret fedora bonnet sombrero
    shoe: sandal sneaker loafer moccasin
    coat: parka raincoat overcoat
    building: church barn hotel tower school house
    house: cottage mansion bungalow villa
    room: attic bedroom cellar parlor
    shop: bakery pharmacy boutique
    road: highway avenue lane
    toy: doll kite rattle puppet
    game: chess poker bingo
    book: novel atlas dictionary textbook
    document: contract passport receipt
    picture: portrait photograph sketch mural
    song: ballad hymn lullaby anthem
    storm: blizzard hurricane thunderstorm
    person: woman farmer child sailor tourist clerk
    child: toddler boy girl baby
    woman: bride widow actress nun
    man: groom monk uncle king
    worker: miner plumber welder janitor
    artist: painter sculptor illustrator
    musician: pianist drummer violinist
    doctor: surgeon pediatrician cardiologist
    scientist: chemist physicist geologist
    athlete: sprinter gymnast swimmer wrestler
    relative: cousin aunt nephew grandmother
""")
VERBS = _table("""
    move: run crawl swim jump roll slide
    walk: stroll march limp hike
    run: sprint jog
    speak: whisper shout mumble chat
    eat: devour nibble dine snack
    drink: sip gulp
    cook: fry bake roast boil
    clean: scrub wash mop sweep
    cut: slice chop carve trim
    touch: stroke pat hit tap
    hit: punch slap kick
    hold: clutch grip cradle
    make: build knit brew sculpt
    damage: crack scratch dent smash
    travel: fly sail commute
    laugh: giggle chuckle
    rest: nap doze
    write: scribble type
    get: buy steal borrow inherit
    throw: toss hurl fling
""")
