#!/usr/bin/env python3
"""Fits the library's polynomials. Needs mpmath; takes two minutes, so the build does not run it.

Usage: fit_coefficients.py | clang-format-22 --assume-filename=coefficients.h > coefficients.h
"""

import struct
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from mpmath import mp

Real = Any
Function = Callable[[Real], Real]

mp.dps = 90
REWEIGHTINGS = 12


def rounded(value: Real, c_type: str) -> float:
    nearest = float(value)
    return nearest if c_type == "double" else float(struct.unpack("f", struct.pack("f", nearest))[0])


def literal(value: float, c_type: str) -> str:
    mantissa, exponent = value.hex().split("p")
    return mantissa.rstrip("0").rstrip(".") + "p" + exponent + ("f" if c_type == "float" else "")


def fit(c_type: str, terms: int, low: Real, high: Real, target: Function, scale: Function) -> tuple[list[float], Real]:
    """Minimises the largest |scale * (polynomial - target)| by Lawson's reweighted least squares.

    Coefficients are rounded one at a time from the lowest, so that the later ones make up for it.
    """
    count = 6 * terms + 20
    nodes = [(low + high) / 2 + (high - low) / 2 * mp.cospi(mp.mpf(2 * i + 1) / (2 * count)) for i in range(count)]
    scales = [abs(scale(x)) for x in nodes]
    values = [s * target(x) for x, s in zip(nodes, scales, strict=True)]
    basis = [[s * x**k for x, s in zip(nodes, scales, strict=True)] for k in range(terms)]

    def errors(coefficients: list[Real]) -> list[Real]:
        return [abs(mp.fdot(coefficients, row) - v) for *row, v in zip(*basis, values, strict=True)]

    weights = [mp.one] * count
    for _ in range(REWEIGHTINGS):
        weighted = [[w * b for w, b in zip(weights, column, strict=True)] for column in basis]
        normal = mp.matrix([[mp.fdot(left, right) for right in basis] for left in weighted])
        moments = mp.matrix([mp.fdot(left, values) for left in weighted])
        residuals = errors(list(mp.lu_solve(normal, moments)))
        weights = [w * r / max(residuals) for w, r in zip(weights, residuals, strict=True)]

    result = []
    for k in range(terms):
        result.append(rounded(mp.lu_solve(normal[k:, k:], moments[k:, 0])[0], c_type))
        moments -= normal[:, k] * result[-1]
    return result, max(errors(result))


def emit(
    name: str,
    meaning: str,
    terms: dict[str, int],
    span: tuple[Real, Real],
    target: Function,
    scale: Function | None = None,
) -> None:
    """Prints one polynomial for each type. Without `scale`, the error is relative to `target`."""
    print(f"\n// {meaning}")
    for c_type, count in terms.items():
        coefficients, error = fit(
            c_type, count, mp.mpf(span[0]), mp.mpf(span[1]), target, scale or (lambda x: 1 / target(x))
        )
        suffix = c_type.capitalize() if len(terms) > 1 else ""
        print(f"// Error 2^{float(mp.log(error, 2)):.1f}.")
        print(f"constexpr {c_type} k{name}{suffix}[] = {{{', '.join(literal(c, c_type) for c in coefficients)}}};")


def emit_odd(name: str, function: Function, terms: dict[str, int], limit: float) -> None:
    emit(
        name,
        f"{name.lower()} r = r + r^3 P(r^2)",
        terms,
        (0, limit**2),
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def exponentials() -> None:
    def power_of(name: str, text: str, base: Real, terms: dict[str, int]) -> None:
        half = 0.5005 / mp.log(base, 2)
        emit(name, f"{text}^r = 1 + r P(r)", terms, (-half, half), lambda r: (base**r - 1) / r, lambda r: r / base**r)

    power_of("Exp", "e", mp.e, {"float": 6, "double": 11})
    power_of("Exp2", "2", mp.mpf(2), {"float": 6, "double": 7})
    power_of("Exp10", "10", mp.mpf(10), {"float": 6})
    emit_odd("Tanh", mp.tanh, {"float": 5}, 0.625)
    emit_odd("Sinh", mp.sinh, {"float": 4, "double": 7}, 1)


def logarithms() -> None:
    span = (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1)
    for name, text, base in (("Log", "e", mp.e), ("Log2", "2", 2), ("Log10", "10", 10)):

        def curvature(f: Real, base: Real = base) -> Real:
            return (mp.log1p(f) - f) / f**2 / mp.log(base)

        emit(
            name,
            f"log(1 + f) / log {text} = f / log {text} + f^2 P(f)",
            {"float": 9},
            span,
            curvature,
            lambda f: f / curvature(0.001) / 2,
        )
    emit("Log2Wide", "log2(1 + f) = f P(f)", {"double": 12}, span, lambda f: mp.log(1 + f, 2) / f)

    def excess(z: Real) -> Real:
        return (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z

    span = (0, (3 - mp.sqrt(8)) ** 2)
    emit("Atanh", "2 atanh s = 2 s + s^3 P(s^2)", {"double": 7}, span, excess, lambda z: z / 2)
    emit(
        "AtanhTail",
        "2 atanh s = 2 s + 2/3 s^3 + s^5 P(s^2)",
        {"double": 7},
        span,
        lambda z: (excess(z) - mp.mpf(2) / 3) / z,
        lambda z: z * z / 2,
    )


def trigonometry() -> None:
    # Rounding in the choice of quadrant leaves a float's remainder a little over pi / 4.
    emit_odd("Sin", mp.sin, {"float": 3, "double": 6}, 0.792)
    emit_odd("Tan", mp.tan, {"float": 6}, 0.792)
    emit_odd("Atan", mp.atan, {"float": 8}, 1)
    emit(
        "Cos",
        "cos r = 1 + r^2 P(r^2)",
        {"float": 4, "double": 7},
        (0, 0.792**2),
        lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        lambda z: z,
    )
    for name, c_type, terms in (("SinPiFloat", "float", 5), ("SinPiDouble", "double", 8)):

        def beyond_pi(z: Real, c_type: str = c_type) -> Real:
            return mp.sinpi(mp.sqrt(z)) / mp.sqrt(z) - rounded(mp.pi, c_type)

        emit(
            name, f"sin pi t = {c_type}(pi) t + t P(t^2)", {c_type: terms}, (0, 1 / 16), beyond_pi, lambda _: 1 / mp.pi
        )
    emit(
        "CosPi",
        "cos pi t = 1 + t^2 P(t^2)",
        {"float": 4, "double": 7},
        (0, 1 / 16),
        lambda z: (mp.cospi(mp.sqrt(z)) - 1) / z,
        lambda z: z,
    )


def error_functions() -> None:
    emit(
        "ErfNear",
        "erf x = x + x P(x^2)",
        {"float": 6},
        (0, 1),
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda _: 1,
    )
    emit(
        "ErfFar",
        "erfc x = 2^P(x - 1)",
        {"float": 7},
        (0, 3),
        lambda t: mp.log(mp.erfc(t + 1), 2),
        lambda t: mp.erfc(t + 1),
    )

    def erfcx_excess(q: Real) -> Real:
        x = 3 * (1 + q) / (1 - q)
        return ((1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1) * 2 / (1 + q)

    emit(
        "Erfcx",
        "(1 + 2 x) erfcx x = 1 + w P(2 w - 1), w = x / (x + 3)",
        {"float": 11, "double": 24},
        (-1, 1),
        erfcx_excess,
        lambda q: (1 + q) / 2,
    )

    def inverse_ratio(w: Real) -> Real:
        x = mp.sqrt(-mp.expm1(-w))
        return mp.findroot(lambda y: mp.log(mp.erfc(y) * (1 + x)) + w, mp.sqrt(w)) / x

    emit(
        "ErfinvNear",
        "erfinv x = x P(w - 3), w = -log(1 - x^2)",
        {"double": 12},
        (-3, 3),
        lambda t: inverse_ratio(t + 3),
    )
    emit(
        "ErfinvFar",
        "erfinv x = x sqrt(w) P(w^(-1/4))",
        {"double": 18},
        (0.19, 0.64),
        lambda u: inverse_ratio(u**-4) * u * u,
    )


def emit_pieces(name: str, function: Function, zeros: list[Real]) -> None:
    """Prints two pieces for each octave of [1/2, 8), centred on a zero of `function` where one is near."""
    edges = [mp.mpf(edge) for edge in (0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8)]
    print(f"constexpr Piece k{name}Pieces[] = {{")
    for low, high in pairwise(edges):
        middle = (low + high) / 2
        centre = float(next((zero for zero in zeros if abs(zero - middle) < 0.7 * (high - low)), middle))
        value = function(centre)

        def slope(t: Real, centre: float = centre, value: Real = value) -> Real:
            return (function(centre + t) - value) / t

        coefficients, _ = fit("double", 17, low - centre, high - centre, slope, lambda _: 1)
        listed = ", ".join(literal(c, "double") for c in [float(value), *coefficients])
        print(f"{{{literal(centre, 'double')}, {{{listed}}}}},")
    print("};")


def bessel(order: int) -> None:
    def j(x: Real) -> Real:
        return mp.besselj(order, x)

    def y(x: Real) -> Real:
        return mp.bessely(order, x)

    def scaled_i(x: Real) -> Real:
        return mp.besseli(order, x) * mp.exp(-x)

    def near(name: str, meaning: str, function: Function) -> None:
        emit(
            f"{name}{order}Near",
            f"{meaning} = x^{order} P(x^2)",
            {"double": 7},
            (0, 0.25),
            lambda z: function(mp.sqrt(z)) / mp.sqrt(z) ** order,
        )

    def hankel(z: Real) -> Real:
        x = 1 / mp.sqrt(z)
        return mp.hankel1(order, x) * mp.sqrt(x / 2) / mp.expj(x - (2 * order + 1) * mp.pi / 4)

    near("J", f"J{order}(x)", j)
    near(
        "Y",
        f"Y{order}(x) - 2/pi (J{order}(x) log x - {order}/x)",
        lambda x: y(x) - 2 / mp.pi * (j(x) * mp.log(x) - order / x),
    )
    near("I", f"I{order}(x)", lambda x: mp.besseli(order, x))
    wave = f"sqrt(x/2) (J{order}(x) + i Y{order}(x)) / e^(i (x - {2 * order + 1} pi/4))"
    emit(f"Hankel{order}Real", f"Re {wave} = P(1/x^2)", {"double": 11}, (0, 1 / 64), lambda z: hankel(z).real)
    emit(
        f"Hankel{order}Imaginary",
        f"Im {wave} = P(1/x^2) / x",
        {"double": 11},
        (0, 1 / 64),
        lambda z: hankel(z).imag / mp.sqrt(z),
    )
    emit(
        f"I{order}Far",
        f"sqrt(x) I{order}(x) / e^x = P(8/x - 1/2)",
        {"double": 25},
        (-0.5, 0.5),
        lambda t: scaled_i(8 / (t + 0.5)) * mp.sqrt(8 / (t + 0.5)),
    )
    print(f"\n// J{order}(x), Y{order}(x) and I{order}(x) / e^x")
    emit_pieces(f"J{order}", j, [mp.besseljzero(order, k) for k in (1, 2)])
    emit_pieces(f"Y{order}", y, [mp.besselyzero(order, k) for k in (1, 2, 3)])
    emit_pieces(f"ScaledI{order}", scaled_i, [])


def main() -> None:
    print("// Written by fit_coefficients.py. Coefficients run from the lowest power up.")
    print("#pragma once\n\nnamespace lockstep::devicelib {\n")
    print("/// A polynomial in x - centre.\nstruct Piece {\ndouble centre;\ndouble coefficients[18];\n};")
    exponentials()
    logarithms()
    trigonometry()
    error_functions()
    emit(
        "InverseGamma",
        "1 / gamma(1 + t) = 1 + t P(t)",
        {"double": 17},
        (-0.5, 0.5),
        lambda t: (mp.rgamma(1 + t) - 1) / t,
        lambda t: t,
    )
    bessel(0)
    bessel(1)
    print("\n}  // namespace lockstep::devicelib")


if __name__ == "__main__":
    main()
