# SPDX-License-Identifier: GPL-2.0-only
"""SQL expressions for JSON documents with every kind of scalar that MySQL stores."""


def string(dice):
    letters = "ab \"\\/'\0\1\b\f\n\r\t\x1f\x7fé€😀"
    text = "".join(dice.choices(letters, k=dice.choice([0, 1, 5, 140])))
    return f"_utf8mb4 x'{text.encode().hex()}'"


def decimal(dice):
    scale = dice.randrange(31)
    whole = dice.randrange(10 ** dice.randrange(66 - scale))
    fraction = f".{dice.randrange(10**scale):0{scale}}" if scale else ""
    return f"CAST({dice.choice('+-')}{whole}{fraction} AS DECIMAL(65, {scale}))"


def scalar(dice):
    clock = f"{dice.randrange(24)}:{dice.randrange(60)}:07.{dice.randrange(10**6):06}"
    day = f"{dice.randrange(1000, 10000)}-{dice.randrange(1, 13)}-28"
    bits = dice.choice([7, 15, 16, 31, 32, 63])
    return dice.choice(
        [
            dice.choice(["TRUE", "FALSE", "CAST('null' AS JSON)"]),
            str(dice.choice([2**bits - 1, -(2**bits), dice.randrange(-(2**bits), 2**bits)])),
            f"CAST({dice.randrange(2 ** (bits + 1))} AS UNSIGNED)",
            f"{dice.uniform(-9, 9):.{dice.randrange(17)}f}e{dice.choice([0, 15, -15, 300, -300])}",
            decimal(dice),
            string(dice),
            f"DATE '{day}'",
            f"TIME '{dice.choice(['', '-', '33 '])}{clock}'",
            f"TIMESTAMP '{day} {clock}'",
            f"CAST(x'{dice.randbytes(dice.randrange(90)).hex()}' AS BINARY)",
        ]
    )


def value(dice, depth):
    if depth == 0 or dice.random() < 0.4:
        return scalar(dice)
    members = [value(dice, depth - 1) for _ in range(dice.randrange(5))]
    if dice.random() < 0.5:
        return f"JSON_ARRAY({', '.join(members)})"
    return f"JSON_OBJECT({', '.join(f'{string(dice)}, {member}' for member in members)})"


def document(dice):
    return f"JSON_EXTRACT(JSON_ARRAY({value(dice, 4)}), '$[0]')"
