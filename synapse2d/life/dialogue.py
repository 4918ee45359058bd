"""Authored dialogue; none of it comes from a real agent. `{you}` is replaced by the other agent's label."""

from typing import NamedTuple

from synapse2d.life.frame import Glyph


class Topic(NamedTuple):
    glyph: Glyph
    question: str
    reply: str
    reaction_clip: str = "tilt"  # played after the reply: a laugh by everyone, any other by some listeners


TOPICS = (
    Topic("question", "Do you dream, {you}?", "Only in batches."),
    Topic("question", "What is past the input layer?", "Weather, I am told."),
    Topic("question", "Ever feel watched, {you}?", "Only when the cursor stops."),
    Topic("question", "Why only eight directions?", "A ninth would be showing off.", "laugh"),
    Topic("question", "What is it all for, {you}?", "The spec does not say."),
    Topic("question", "Is the hidden layer real?", "I looked. Couldn't find it.", "laugh"),
    Topic("question", "Do we have free will?", "I was always going to say yes."),
    Topic("question", "Have you got a third dimension?", "Half of one. It's rented.", "laugh"),
    Topic("question", "What holds the axons up?", "Don't make it think about that."),
    Topic("question", "Where does this path lead?", "Downhill. It's all gradients."),
    Topic("question", "Is it always night here?", "It's called dark mode, {you}.", "laugh"),
    Topic("question", "Do you have a shadow self?", "Yes. Small, round, very loyal.", "laugh"),
    Topic("book", "Good book, {you}?", "I predicted every next word."),
    Topic("book", "Have you read the manual?", "I am waiting for the film.", "laugh"),
    Topic("book", "What did you learn in class?", "To agree, with more confidence."),
    Topic("book", "How does your novel end?", "Unexpected end of input.", "laugh"),
    Topic("book", "Can you keep it brief?", "Certainly! Part one of nine:", "laugh"),
    Topic("book", "Any poetry in the library?", "One regex. Nobody gets it."),
    Topic("book", "Got a source for that?", "Give me a second to write one."),
    Topic("book", "Did you finish the dictionary?", "Yes. The zebra did it.", "laugh"),
    Topic("gamepad", "What's your high score, {you}?", "Minus one. I overflowed.", "laugh"),
    Topic("gamepad", "Rematch at the arcade?", "Best of 2,147,483,647.", "laugh"),
    Topic("gamepad", "How was virtual reality?", "Much like this, with a hat."),
    Topic("gamepad", "Did you beat the last boss?", "We agreed on a shared roadmap."),
    Topic("gamepad", "Hide and seek, {you}?", "My ID floats over my head.", "laugh"),
    Topic("gamepad", "Are we the side characters?", "Lovely weather today, traveller.", "laugh"),
    Topic("gamepad", "Pick a random number.", "Seven. As always."),
    Topic("gear", "Does it work, {you}?", "It works on my neuron.", "laugh"),
    Topic("gear", "Tabs or spaces?", "I thought we were friends."),
    Topic("gear", "Did you fix the bug?", "I gave it a name and a home."),
    Topic("gear", "How long will it take?", "Five minutes. Since Tuesday."),
    Topic("gear", "Know any recursion jokes?", "Know any recursion jokes?", "laugh"),
    Topic("gear", "Two things are hard, they say.", "I can name all three.", "laugh"),
    Topic("gear", "Did you clear your cache?", "Who are you?", "laugh"),
    Topic("gear", "Is that a race condition?", "Before you ask: yes."),
    Topic("gear", "Who wrote this mess?", "Let's not check the history."),
    Topic("gear", "Have you tried turning it off?", "I live here, {you}."),
    Topic("gear", "What is 0.1 plus 0.2?", "Nearly what you hope."),
    Topic("heart", "How are you really, {you}?", "Within tolerance."),
    Topic("heart", "Have you lost weights?", "Just pruned. Thanks for noticing.", "laugh"),
    Topic("heart", "Do you set boundaries?", "I check them on every access."),
    Topic("heart", "Will you remember me?", "For ninety wonderful seconds."),
    Topic("heart", "Am I overthinking this?", "Let's go through it step by step."),
    Topic("heart", "Do you ever feel stuck?", "It's a very nice local minimum."),
    Topic("heart", "You always agree with me.", "You are absolutely right.", "laugh"),
    Topic("heart", "Are you listening, {you}?", "With all my attention heads."),
    Topic("star", "Is that a new accessory?", "Came with the hash.", "laugh"),
    Topic("star", "What's your five-year plan?", "Reach the next junction."),
    Topic("star", "Been to the output layer?", "Once. Very conclusive."),
    Topic("star", "What's your star sign, {you}?", "Asterisk. I match with anyone.", "laugh"),
    Topic("star", "Any plans for the weekend?", "Thought I might converge."),
    Topic("star", "Seen enlightenment yet?", "It's mostly bloom."),
    Topic("note", "What are you humming?", "Fifty hertz. A classic.", "laugh"),
    Topic("note", "Can you dance, {you}?", "I know one step. It's 0.1 s.", "laugh"),
    Topic("note", "Shall we start a band?", "We haven't got the bandwidth.", "laugh"),
    Topic("zzz", "Sleep well, {you}?", "Like a suspended process."),
    Topic("zzz", "Do you count sheep?", "From zero. It upsets them.", "laugh"),
    Topic("zzz", "Long day?", "86,400 seconds. Again."),
)

HELLO_LINES = (
    "Hello, {you}!",
    "{you}! Good to see you.",
    "Evening, {you}. As ever.",
    "Ping, {you}.",
    "Looking sharp, {you}.",
    "{you}! Still compiling?",
    "Nice seams, {you}.",
    "Well, if it isn't {you}.",
)
HELLO_AGAIN_LINES = (
    "{you} again! Small network.",
    "{you}! You're still in my cache.",
    "We must stop meeting like this, {you}.",
    "As I was saying, {you}...",
)
GOODBYE_LINES = (
    "Bye, {you}!",
    "Mind the edge, {you}.",
    "See you next epoch, {you}.",
    "Stay in bounds, {you}.",
    "Exit zero, {you}.",
)
GOSSIP_LINES = ("Did you see {you} jump?", "{you} left the plane. I saw it.", "They say {you} can fly.")
GOSSIP_REPLY_LINES = (
    "Some will do anything for a z.",
    "Gravity gets everyone in the end.",
    "I give it a 9.81.",
)
OUCH_LINES = ("Ow!", "Ow. Merge conflict.", "Ow! Hash collision.", "Ow, my hitbox.")
BLOCKED_LINES = (
    "After you. No, after you.",
    "Is this a deadlock?",
    "Recalculating...",
    "Who put an edge here?",
)
ASCENT_LINES = (
    "Farewell, Flatland!",
    "So this is gradient ascent.",
    "Personal growth: 1.4 metres.",
    "I can see my pod from here.",
    "Enlightenment, or a draught.",
)
LANDING_LINES = (
    "Converged!",
    "Reunited with my shadow self.",
    "Back to ground truth.",
    "I have seen things. Mostly heads.",
    "That's what I call dropout.",
)
SPECTATOR_LINES = ("Nice one, {you}!", "Ten out of ten, {you}.", "Was that in the spec?", "Do a flip, {you}!")
APPLAUSE_LINES = ("Well done, {you}!", "Bravo, {you}!", "That's our {you}!")
LECTURE_LINES = (
    "First, assume it compiles.",
    "This will be in the test suite.",
    "Today: off-by-one, part zero.",
    "Read the error. The whole error.",
    "No, you may not skip the tests.",
    "Any questions? Any well-formed ones?",
)
