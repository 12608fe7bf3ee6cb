"""Make the weights of the strict protocol's sentiment model, and print how it scores. About ten minutes on one core.

    pip install -e ".[torch]" && python scripts/make_sentiment_model.py

A large model learns sentiment from SemEval's training tweets, and scores those and 20,000 others. The small one is
fitted to its scores. No text or label of the COVID-19 corpus is used in that; but the choice of texts, of features and
of NEUTRAL_SHARE was made with the scores on its training and validation tweets in view.
"""

from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dataset_script.corpora import semeval
from dataset_script.corpora.sources import Sources
from dataset_script.corpora.strings import read_strings
from dataset_script.text.cleaning import clean, strip
from dataset_script.text.embeddings import LENGTH, embed
from dataset_script.text.sentiment import WEIGHTS, predict_sentiment, word_features
from dataset_script.text.twins import twin_groups
from dataset_script.text.vote import vote
from metric_script.labels import SENTIMENT, encode
from stance_eval.systems.neural.batched import Use, joined, outputs
from stance_eval.systems.neural.pretrained import MAX_TOKENS, Checkpoint

TEACHER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
NEUTRAL_SHARE = 1 / 3
SOURCES = Sources.at()


def read(file: str, column: str) -> pd.DataFrame:
    return read_strings(SOURCES.files(file.partition("/")[0], prefix=file)[file]).rename(columns={column: "text"})


def cleaned(rows: pd.DataFrame) -> list[str]:
    return [clean(strip(text)) for text in rows["text"]]


def pooled(output: Any) -> torch.Tensor:
    last, upper = (output.hidden_states[layer].float() for layer in (12, 9))
    return torch.cat([last[:, 0], last.mean(1), upper.mean(1)], -1)


def taught_scores(labelled: pd.DataFrame, texts: list[str]) -> np.ndarray:
    """The teacher's logits. Its classes are balanced, as SemEval has few neutral tweets and most corpora have many."""

    def states(own: list[str]) -> np.ndarray:
        return outputs(
            Checkpoint.of(TEACHER), Use(pooled, tokens=MAX_TOKENS), joined(own, ["The tone is positive."] * len(own))
        )

    classes = labelled["sentiment"].astype(int)
    teacher = make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / 3e-4, class_weight="balanced", max_iter=300))
    return teacher.fit(states(cleaned(labelled)), classes).decision_function(states(texts))


def student_weights(texts: list[str], scores: np.ndarray) -> dict[str, np.ndarray]:
    words = word_features(texts)
    features = hstack([words, csr_array(embed(texts, SOURCES.folder) / LENGTH)], "csr")
    is_fitted = np.arange(len(texts)) % 5 > 0
    unseen = Ridge(alpha=2).fit(features[is_fitted], scores[is_fitted]).predict(features[~is_fitted])

    # The teacher and, still more, ridge give neutral too seldom. Shift the classes until it has its share of new texts.
    polar, shift = np.bincount(scores[~is_fitted].argmax(axis=1)) * [1.0, 0, 1], np.zeros(3)
    wanted = polar / polar.sum() * (1 - NEUTRAL_SHARE) + [0, NEUTRAL_SHARE, 0]
    for _ in range(200):
        shift += wanted - np.bincount((unseen + shift).argmax(axis=1), minlength=3) / len(unseen)
    model = Ridge(alpha=2).fit(features, scores)
    for_words, for_vector = np.split(model.coef_.T.astype(np.float16), [words.shape[1]])
    return {"words": for_words, "vector": for_vector, "offsets": model.intercept_ + shift}


def main() -> None:
    labelled = semeval.read(SOURCES.files("semeval")).rows
    covid = read("covid19/raw_test_all_onecol.csv", "Tweet")
    covid["sentiment"] = encode(covid["Sentiment"], SENTIMENT, "Sentiment")
    held_out = {"SemEval, held out": labelled[labelled["split"] != "train"], "COVID-19, test": covid}
    others = read("waterloo/train.csv", "message"), read("climaconvo/train.csv", "tweet")
    rows = pd.concat([labelled[labelled["split"] == "train"], *others], ignore_index=True)
    groups = twin_groups(list(map(strip, pd.concat([rows, *held_out.values()])["text"])))
    rows = rows[~np.isin(groups[: len(rows)], groups[len(rows) :])]

    texts = list(dict.fromkeys(filter(None, cleaned(rows))))
    weights = student_weights(texts, taught_scores(rows[rows["split"] == "train"], texts))
    np.savez_compressed(WEIGHTS, allow_pickle=False, **weights)

    print(f"Taught on {len(texts):,} texts.\n")
    print("| Accuracy, macro F1 | Tweets | The model | The vote |\n|---|--:|--:|--:|")
    for name, own in held_out.items():
        texts, truth = cleaned(own), own["sentiment"]
        answers = predict_sentiment(word_features(texts), embed(texts, SOURCES.folder)), vote(texts)
        scores = (100 * np.array([accuracy_score(truth, a), f1_score(truth, a, average="macro")]) for a in answers)
        print(f"| {name} | {len(own):,} | {' | '.join(f'{one:.1f}, {other:.1f}' for one, other in scores)} |")


if __name__ == "__main__":
    main()
