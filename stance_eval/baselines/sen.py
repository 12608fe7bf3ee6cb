"""Sen et al.'s SVM: a stance vector of content words, entailment, sentiment and unigrams. One model per target."""

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from .frozen import read_with_stance
from .preprocessing import content_stems, ghosh, parts_of_speech
from .task import Task, by_target
from .tuning import tuned

CONTENT_TAGS = ("NN", "JJ", "VB", "RB")


def predict(task: Task) -> np.ndarray:
    return by_target(task, _predict)


def _predict(task: Task) -> np.ndarray:
    tokenize, vader = ghosh(task), SentimentIntensityAnalyzer()

    def content_words(text: str) -> list[str]:
        words = tokenize(text)
        tagged = zip(words, parts_of_speech(words), strict=True)
        return content_stems(task, [word for word, tag in tagged if tag.startswith(CONTENT_TAGS)])

    stance_vector = CountVectorizer(analyzer=content_words, binary=True).fit(task.train["text"])
    unigrams = CountVectorizer(analyzer=lambda text: content_stems(task, tokenize(text))).fit(task.train["text"])

    def features(rows: pd.DataFrame) -> np.ndarray:
        sentiment = [list(vader.polarity_scores(text).values()) for text in rows["clean_text"]]
        entailment = np.tanh(read_with_stance(task.options["encoder"], rows).logits / 4)
        words = stance_vector.transform(rows["text"]), unigrams.transform(rows["text"])
        return hstack([*words, np.array(sentiment), entailment], "csr")

    model = tuned(task, lambda c: SVC(C=c, gamma=0.001), (100, 10, 30, 300), features(task.train))
    return model.predict(features(task.test))[:, None]
