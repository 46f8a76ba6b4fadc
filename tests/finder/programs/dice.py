"""Random choices that are the same in every version of Python, which `random` does not promise."""

MASK = 2**64 - 1


class Dice:
    def __init__(self, seed):
        self.state = seed

    def below(self, limit):
        # SplitMix64.
        self.state = x = (self.state + 0x9E3779B97F4A7C15) & MASK
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
        x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
        return (x ^ x >> 31) % limit

    def between(self, low, high):
        return low + self.below(high - low + 1)

    def chance(self, percent):
        return self.below(100) < percent

    def pick(self, *options):
        return options[self.below(len(options))]

    def weighted(self, weights):
        point = self.below(sum(weights.values()))
        for option, weight in weights.items():
            point -= weight
            if point < 0:
                return option
