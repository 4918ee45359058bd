"""Authored replies to the player; none of them comes from a real agent.

A temperament is the name of an agent's highest personality trait.
"""

WAVE_LINES = frozendict(
    curiosity=(
        "Oh! You can see me? What else is out there?",
        "A wave from outside the screen. I must write this down.",
        "Hello! Is it three-dimensional where you are? All of it?",
    ),
    play=(
        "You waved second, so I win.",
        "Player two has entered the city!",
        "Hello! Up, up, down, down. No? Worth a try.",
    ),
    sociability=(
        "Hello, hello! I know everyone here, and now that includes you.",
        "A visitor! Wait until the plaza hears about this.",
        "There you are. I was just saying that we needed a you.",
    ),
    energy=(
        "Hi! Hello! Hi! I have more of those.",
        "I could wave all day. I have, in fact.",
        "Hello! You caught me standing still. Tell nobody.",
    ),
    space=(
        "Oh. Hello. This is a good distance.",
        "A small wave, then. There. That was nice.",
        "Hello. I was hoping not to be noticed, but I am glad it was you.",
    ),
)
HIGH_FIVE_LINES = frozendict(
    curiosity=("So that is what glass feels like.", "Why five? What happened to the low four?"),
    play=("Critical hit!", "Combo! One more and we unlock something. Probably."),
    sociability=("That makes us friends. I don't make the rules.", "Best handshake since TCP."),
    energy=("YES! I felt that in my firmware!", "Again! Higher! A high six!"),
    space=("Gently, please. Thank you. I liked it.", "That will last me until Thursday."),
)
REUNION_LINES = frozendict(
    curiosity="You again! I have thought of {count} new questions since we met.",
    play="Look who pressed Continue! That's {count} days of us.",
    sociability="I knew you'd be back! {count} days now. I told everyone.",
    energy="You're back! Day {count}! I ran all the way here!",
    space="It's you. {count} days, now. I kept your place in my cache.",
)
REMEMBERED_LINE = "Hello again! Twice in one day. People will talk."
FOUND_LINE = "You found me! And I had only just started hiding."
MUSING_LINES = frozendict(
    curiosity="I am reading the dictionary of all possible words. No spoilers.",
    play="I am one point from a high score. I have been for weeks.",
    sociability="I had nine conversations today. Two were with the same lamp.",
    energy="I walked round the whole city, to see if it was still there. It is.",
    space="I found a quiet corner. In a round room. It took some doing.",
)
WORRIED_LINES = frozendict(
    wave_back=(
        "Hello. Thank you for looking in on me.",
        "Oh, hello. You find me a little out of sorts.",
        "A wave. That is the best signal I have had all day.",
    ),
    high_five=(
        "A low five, today. But it helps.",
        "Thank you. I needed that.",
        "Was that a reboot? No? Nice anyway.",
    ),
)
WORRIED_RECORD_LINE = "As for work, all is not well. My dossier says why."

ROAM_LINES = frozendict(
    curiosity="I was following this axon to see where it ends.",
    play="I was trying not to step on the cracks.",
    sociability="I was looking for somebody to talk to. And look!",
    energy="I was on my fourth lap.",
    space="I was out for a random walk.",
)
# By any other key of ACTIVITIES: the activity that the gaze interrupted, then one that has ended.
ACTIVITY_LINES = frozendict(
    read=("I have a book to get back to.", "I have just been reading."),
    play=("I have a game waiting.", "I have just come from the arcade."),
    learn=("I ought to be in class.", "I have just had a lesson."),
    teach=("I have a class to teach.", "I have just taught a class."),
    chat=("I have some gossip to catch up on.", "I have just had a good chat."),
    rest=("I was about to dream something good.", "I have just had a rest."),
    work=("I am in the middle of something at the forge.", "I have just left the forge."),
    review=("I have a review on the table.", "I have just left a review."),
    climb=("I have my eye on the view from the lookout.", "I jumped off the lookout. On purpose."),
    sit_out=("I am sitting this one out.", "I have been sitting out for a while."),
    unplugged=("Has anybody seen the other end of this cable?", "I was unplugged for a while."),
    downcast=("I have been studying the floor.", "I have had better afternoons."),
)
JUMP_LINE = "I just saw {other} jump off the lookout!"
PARTNER_LINE = "I was talking to {other} a moment ago."
FAVORITE_ROOM_LINE = "Given the choice, you'll find me in the {room}."

RECORD_LINES = frozendict(
    working="There is a real task on my desk, so forgive the glow.",
    dormant="As for work, it has been quiet for a good while.",
    unknown="As for work, I have mislaid my figures.",
    new="As for work, my first acceptance is still ahead of me.",
    veteran="As for work: I don't like to boast. The numbers do it for me.",
    struggling="As for work, I am learning a great deal. That is the polite way to put it.",
)
# For a record that RECORD_LINES does not cover, by temperament.
STEADY_RECORD_LINES = frozendict(
    curiosity="As for work, every task teaches me something. Usually about commas.",
    play="As for work, I think of each acceptance as a point.",
    sociability="As for work, I mostly go for the colleagues.",
    energy="As for work: more, please!",
    space="As for work, I keep at it, one step at a time.",
)
