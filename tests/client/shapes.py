"""Holding an answer to its TypedDict."""

import typing


def assert_has_the_keys_of(shape, answer):
    hints = typing.get_type_hints(shape)
    assert shape.__required_keys__ <= set(answer) <= set(hints), shape
    for key, value in answer.items():
        for inner in filter(typing.is_typeddict, (hints[key], *typing.get_args(hints[key]))):
            for item in filter(None, value if isinstance(value, list) else [value]):
                assert_has_the_keys_of(inner, item)
