"""As much of Keras as the guide uses: a softmax regression that really learns from the images."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image


class Folder:
    def __init__(self, path, rescale, shuffle):
        files = sorted(Path(path).glob("*/*.png"))
        names = sorted({file.parent.name for file in files})
        self.class_indices = {name: number for number, name in enumerate(names)}
        self.classes = np.array([self.class_indices[file.parent.name] for file in files], "int32")
        self.filenames = [str(file.relative_to(path)) for file in files]
        self.num_classes, self.shuffle = len(names), shuffle
        self.pixels = rescale * np.array([np.ravel(Image.open(file)) for file in files])


class ImageDataGenerator:
    def __init__(self, rescale):
        self.rescale = rescale

    def flow_from_directory(self, path, target_size, shuffle=True):
        return Folder(path, self.rescale, shuffle)


class Sequential:
    def __init__(self, layers):
        self.weights = np.zeros((64, layers[-1]))

    def compile(self, **settings):
        pass

    def predict(self, images):
        odds = np.exp(images.pixels @ self.weights)
        return (odds / odds.sum(axis=1, keepdims=True)).astype("float32")

    def fit(self, images, validation_data, epochs):
        log = {}
        for _ in range(epochs):
            error = self.predict(images) - np.eye(images.num_classes)[images.classes]
            self.weights -= images.pixels.T @ error / len(error)
            for side, own in (("", images), ("val_", validation_data)):
                scores = self.predict(own)
                loss = -np.log(scores[np.arange(len(scores)), own.classes]).mean()
                log.setdefault(f"{side}loss", []).append(float(loss))
                log.setdefault(f"{side}accuracy", []).append(np.mean(scores.argmax(axis=1) == own.classes))
        return SimpleNamespace(history=log)


def layer(size=None, *shape, **settings):
    return size


keras = SimpleNamespace(
    Input=layer,
    Sequential=Sequential,
    layers=SimpleNamespace(Conv2D=layer, Flatten=layer, Dense=layer),
    preprocessing=SimpleNamespace(image=SimpleNamespace(ImageDataGenerator=ImageDataGenerator)),
)
