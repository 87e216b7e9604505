"""The text of the Spark script. It needs PySpark and NumPy, and never gathers the ratings."""

OPENING = """\
import sys

from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = (
    SparkSession.builder.appName("mfplay-als")
    .config("spark.cleaner.referenceTracking.cleanCheckpoints", "true")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("WARN")
# Without checkpoints, many sweeps overflow the stack. A cluster needs a shared folder here.
if not spark.sparkContext.getCheckpointDir():
    spark.sparkContext.setCheckpointDir("spark-checkpoints")
"""

READ = '''\
def read(path, separator, header, columns, encoding="UTF-8", thousands="", missing=None):
    """`columns` has the places of the user, the item and any rating, counted from 0."""
    table = spark.read.csv(
        path,
        sep="\\x01" if separator == " " else separator,
        header=header,
        encoding=encoding,
        quote="" if separator == "::" else '"',
        escape='"',
    )
    table = table.toDF(*(f"c{{n}}" for n in range(len(table.columns))))
    if separator == " ":
        cells = [F.get(F.split(F.trim("c0"), r"\\s+"), n) for n in columns]
    else:
        cells = [F.trim(f"c{{n}}") for n in columns]
    user, item, rating, *_ = *cells, F.lit("1")
    rating = F.translate(rating, ",", "" if thousands else ".")
    table = table.select(user.alias("user"), item.alias("item"), rating.alias("text"))
    table = table.withColumn("rating", F.expr("try_cast(text as double)")).dropna()
    table = table.where(~F.col("rating").eqNullSafe(missing))
    return table.groupBy("user", "item").agg(F.{merge}("rating").alias("rating"))
'''

TWO_FILES = """\
paths = sys.argv[1:] + PATHS[len(sys.argv) - 1 :]
train = read(paths[0], **{0!r})
heldout = read(paths[1], **{1!r})"""

ONE_FILE = """\
ratings = read((sys.argv[1:] or PATHS)[0], **{layout!r})
# A hash puts each rating on the same side however the rows are spread over machines.
draw = F.pmod(F.xxhash64("user", "item", F.lit({seed})), F.lit(10**6)) / 10**6
train, heldout = ratings.where(draw >= {share!r}), ratings.where(draw < {share!r})"""

NUMBERING = """\
# Spark's ALS wants whole numbers for ids. Those that training never saw get none.
for side in ("user", "item"):
    number = F.row_number().over(Window.orderBy(side)).alias(f"{side}_n")
    ids = train.select(side).distinct().select(side, number).cache()
    train, heldout = train.join(ids, side), heldout.join(ids, side, "left")
train, heldout = train.checkpoint(), heldout.fillna(0, ["user_n", "item_n"]).checkpoint()
mean = train.agg(F.avg("rating")).first()[0]"""

BIASES = """\
# Spark's ALS has no biases. These are fitted first, and the factors fit what they leave.
zeros = dict(user_b=F.lit(0.0), item_b=F.lit(0.0))
train, heldout = train.withColumns(zeros), heldout.withColumns(zeros)
for side, other in [("item", "user"), ("user", "item")] * 3:
    left = F.sum(F.col("rating") - mean - F.col(f"{{other}}_b"))
    bias = train.groupBy(side).agg((left / ({denominator})).alias(f"{{side}}_b"))
    train = train.drop(f"{{side}}_b").join(bias, side).checkpoint()
    heldout = heldout.drop(f"{{side}}_b").join(bias, side, "left").fillna(0.0).checkpoint()
offset = mean + F.col("user_b") + F.col("item_b")"""

RMSE = """\
model = als.fit(train.withColumn("target", F.col("rating") - offset))
# The prediction is NaN for a user or an item that training never saw.
prediction = F.nanvl(offset + F.col("prediction"), {unknown}){clip}
errors = model.transform(heldout).select((prediction - F.col("rating")).alias("error"))
print("held-out RMSE", errors.agg(F.sqrt(F.avg(F.col("error") ** 2))).first()[0])"""

CLIP = "\nprediction = F.least(F.greatest(prediction, F.lit({0!r})), F.lit({1!r}))"

NDCG = """\
model = als.fit(train.withColumn("target", {target}))

N = {n}
liked = heldout.where({relevant}).where("user_n > 0")
judged = liked.groupBy("user_n").count().orderBy(F.xxhash64("user_n")).limit(1000).cache()
pairs = judged.crossJoin(train.select("item_n").distinct())
pairs = pairs.join(train, ["user_n", "item_n"], "anti")
rank = F.row_number().over(Window.partitionBy("user_n").orderBy(F.desc("prediction")))
lists = model.transform(pairs).withColumn("rank", rank).where(F.col("rank") <= N)
places = F.sequence(F.lit(1), F.least(F.col("count"), F.lit(N)))
ideal = F.aggregate(places, F.lit(0.0), lambda total, place: total + 1 / F.log2(place + 1))
hits = lists.join(liked, ["user_n", "item_n"], "semi")
gain = hits.agg(F.sum(1 / F.log2(F.col("rank") + 1) / ideal)).first()[0] or 0
print("held-out NDCG", gain / max(judged.count(), 1))"""
