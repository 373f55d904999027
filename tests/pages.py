"""Reading a shared page without a browser."""

import base64
import gzip
import json
from itertools import product

from bs4 import BeautifulSoup


class Page:
    """`settings` has each setting by its variant and the ids of its controls' values."""

    def __init__(self, path):
        self.soup = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        self.data = json.loads(gzip.decompress(base64.b64decode(self.soup.find(id="data").string)))
        self.controls = {control["name"]: control for control in self.data["controls"]}
        keys = product(self.data["variants"], *(control["ids"] for control in self.controls.values()))
        self.settings = dict(zip(keys, self.data["settings"], strict=True))

    def figures(self, *key):
        return [figure["text"] for figure in self.settings[key]["figures"]]

    def posts(self, *key):
        return [form["posts"][list(self.settings).index(key)] for form in self.data["formats"]]

    def elements(self, setting):
        return [self.data["elements"][place] for place in setting["scene"]["elements"]]

    def labels(self, setting):
        return [text for tag, _, text in self.elements(setting) if tag == "text"]
