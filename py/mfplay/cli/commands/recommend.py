"""List the best items for a user or a newcomer, or the items most like a given one."""

import argparse
import json

from mfplay.cli.options import add_settings
from mfplay.cli.tables import aligned
from mfplay.cli.terminal import printable
from mfplay.cli.training import train_or_fail
from mfplay.fitted import Fitted
from mfplay.messages import Message
from mfplay.recommend.lists import Recommendation, Recommendations, for_newcomer
from mfplay.recommend.lookup import find_ratings
from mfplay.recommend.similar import Neighbour, Similar
from mfplay.steps import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def about(name: str) -> str:
        return str(Message(f"recommend.help.{name}"))

    who = parser.add_mutually_exclusive_group()
    who.add_argument("--user", dest="for_user", metavar="ID", help=about("user"))
    who.add_argument(
        "--rate", action="append", type=_rating, metavar="ITEM=RATING", help=about("rate")
    )
    who.add_argument("--item", dest="like_item", metavar="ITEM", help=about("item"))
    who.add_argument("--genres", metavar="A,B", help=about("genres"))
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    # Nothing is being tested, so every rating may as well train.
    if args.heldout_share is None and args.split != "user-last":
        args.heldout_share = 0
    fitted = train_or_fail(args)
    route, items, _ = _answer(fitted, args)
    if args.json:
        listed = [_as_json(item) for item in items]
        print(json.dumps({"route": route.key, "note": str(route), "items": listed}))
    else:
        print(printable(route))
        rows = [_cells(item, fitted.settings.near_by) for item in items]
        print(
            aligned(rows, left=("id", "title", "because of"))
            if items
            else Message("recommend.empty")
        )


def _rating(text: str) -> tuple[str, str]:
    item, _, value = text.rpartition("=")
    if not item:
        raise argparse.ArgumentTypeError(Message("error.rating.shape", value=text))
    return item, value


def _answer(fitted: Fitted, args: argparse.Namespace) -> Recommendations | Similar:
    if args.like_item is not None or args.genres is not None:
        return fitted.similar(args.like_item, genres=args.genres)
    if args.for_user is not None:
        return fitted.recommend(args.for_user)
    items, values = find_ratings(fitted.split.train, fitted.settings, args.rate or [])
    n, least = fitted.settings.top_n, fitted.settings.min_ratings
    return finish(for_newcomer(fitted.model, items, values, n, least))


def _as_json(item: Recommendation | Neighbour) -> dict[str, object]:
    if isinstance(item, Neighbour):
        return item._asdict()
    return item._asdict() | {"because": [pull._asdict() for pull in item.because]}


def _cells(item: Recommendation | Neighbour, near_by: str | None) -> dict[str, str]:
    cells = {"id": item.item, "title": item.title * (item.title != item.item)}
    cells["ratings"] = f"{item.ratings:,}"
    if isinstance(item, Neighbour):
        return cells | {
            "distance" if near_by == "euclidean" else "similarity": f"{item.similarity:.3f}"
        }
    cells["score"] = f"{item.score if item.prediction is None else item.prediction:.2f}"
    cells["taste"] = f"{item.taste:+.2f}" if abs(item.taste) > 1e-9 else ""
    named = [pull for pull in item.because[:2] if pull.pull >= item.because[0].pull]
    return cells | {"because of": "; ".join(f"{p.title} = {p.rating:g}" for p in named)}
