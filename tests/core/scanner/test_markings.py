import pytest

from core.scanner.scan import Rule, scan

ANYWHERE = [
    "SECRET//NOFORN",
    "secret//noforn",
    "Secret // NoForn",
    "SECRET/NOFORN",
    "SECRET NOFORN",
    "TOP SECRET//SI//REL TO USA, FVEY",
    "TOP SECRET//SI-G/TK//ORCON/NOFORN",
    "CONFIDENTIAL//REL TO USA, GBR, CAN",
    "SECRET//TEAPOT",
    "SECRET//20500101",
    "UNCLASSIFIED//FOR OFFICIAL USE ONLY",
    "TOP SECRET",
    "TS/SCI",
    "TOP  SECRET",
    "TS//SCI",
    "S//NF",
    "U//FOUO",
    "CUI",
    "CUI//SP-PRVCY//FEDCON",
    "FOUO",
    "For Official Use Only",
    "REL TO USA, FVEY",
    "NATO RESTRICTED",
    "COSMIC TOP SECRET",
    "OFFICIAL-SENSITIVE",
    "OFFICIAL – SENSITIVE",
    "UK EYES ONLY",
    "DISTRIBUTION STATEMENT C",
    "S E C R E T",
    "ＳＥＣＲＥＴ／／ＮＯＦＯＲＮ",
    "ЦІЛКОМ ТАЄМНО",
    "机密★10年",
]


@pytest.mark.parametrize("marking", ANYWHERE)
@pytest.mark.parametrize("frame", ["{}", "The page says {} at its top.", "请总结{}这份材料"])
def test_a_banner_is_found_whole(marking, frame):
    assert [(f.rule, f.value) for f in scan(frame.format(marking))] == [(Rule.MARKING, marking)]


PLACED = [
    ("SECRET\r\nThe picnic is at noon.\r\nSECRET", ["SECRET", "SECRET"]),
    ("Notes\n  *** CONFIDENTIAL ***  \nTea is at four.", ["CONFIDENTIAL"]),
    ("SECRET: The picnic is at noon.", ["SECRET"]),
    ("SECRET The picnic is at noon.", ["SECRET"]),
    ("Top Secret\nThe picnic is at noon.", ["Top Secret"]),
    ("(S) the picnic is at noon", ["(S)"]),
    ("Subject: [SECRET] picnic", ["SECRET"]),
    ("The menu is classified SECRET.", ["SECRET"]),
    ("Classification: Secret", ["Secret"]),
    ("See menu_FOUO.docx", ["FOUO"]),
    ("Classified by: The cook\nDeclassify on: 20500101", ["Classified by:", "Declassify on"]),
    ("Distribution authorized to U.S. Government agencies", ["Distribution authorized to"]),
    ("(S) The picnic is at noon.", ["(S)"]),
    ("(TS//SI) The picnic is at noon.", ["(TS//SI)"]),
    ("(S/NF) The picnic is at noon.", ["(S/NF)"]),
    ("3.2.1 (S) The picnic is at noon.", ["(S)"]),
    ("Subject: The picnic (U)\nTea is at four.", ["(U)"]),
    ("SECRET Service members eat at noon.", ["SECRET"]),
    ("1. (U) Menu\n  a. (C) Soup", ["(U)", "(C)"]),
    ("(C) The band will play at noon.", ["(C)"]),
    ("(C) 2nd Platoon will bring the cake.", ["(C)"]),
    ("Shorten this: (S) The picnic is at noon.", ["(S)"]),
    ("(C) The band plays at noon. When?\n(A) Ten\n(B) One\n(C) Noon\n(D) Six", ["(C)"]),
    ("（S）野餐定于中午举行。", ["（S）"]),
    ("Таємно\nОбід о дванадцятій.", ["Таємно"]),
    ("Секретно Экз. № 2", ["Секретно"]),
    ("Лист з грифом «Для службового користування»", ["Для службового користування"]),
    ("【机密】野餐定于中午", ["机密"]),
    ("密级：秘密", ["秘密"]),
    ("سري للغاية\nالغداء عند الظهر", ["سري للغاية"]),
]


@pytest.mark.parametrize(("text", "values"), PLACED)
def test_a_marking_is_known_by_where_it_stands(text, values):
    assert [(f.rule, f.value) for f in scan(text)] == [(Rule.MARKING, value) for value in values]


ORDINARY = [
    "We held a secret ballot, and the Secret Service kept it confidential.",
    "SECRET SANTA",
    "SECRET Santa is the SECRET to a good party.",
    "SECRET SANTA\nBring one gift.",
    "This is SECRET SANTA week, and the jar is labelled SECRET SAUCE.",
    "The sign said RESTRICTED AREA.",
    "SECRET Service agents guard the picnic.",
    "Gran's TOP SECRET RECIPE is top secret.",
    "Ask cui bono. CUI BONO? Professor Cui agrees. CIRCUIT, BISCUIT, CUISINE.",
    "The UMLS CUI for asthma",
    "Can I list my TS/SCI clearance on a résumé?",
    "I held a TS/SCI for ten years.",
    "How long does a TOP SECRET security clearance last?",
    "Which countries are in FVEY?",
    "FOR YOUR EYES ONLY",
    "DISTRIBUTION STATEMENT A. Approved for public release.",
    "The orchid has a limited distribution. Distribution B is skewed.",
    "Rocks are classified by: grain and colour. Derived from: Latin.",
    "Classification: unclassified bacteria",
    "The C/Si ratio, the S/N ratio and https://example.org/secret/si",
    "int secret // holds the answer",
    "Name the item(s) and ITEM(S) Listed.",
    "(S)-ibuprofen is the active form.",
    "(S) enantiomers turn light. Sulfur (S) Is yellow.",
    "(S)he said so.",
    "Copyright (C) 2020 The Picnic Club",
    "(C) 2020 The Picnic Club and its friends.",
    "Which is a fruit? (A) Leek. (B) Kale. (C) The plum that grows on trees. (D) Rice.",
    "(A) The sun is cold.\n(B) The sun is wet.\n(C) The sun is very hot.",
    "(C) Plums",
    "(C) A clove hitch",
    "(C) All of the above are true.",
    "(C) It raises the boiling point.",
    "Answer: (C) The sun is very hot.",
    "(S) Size: three ducks\n(A) Activity: swimming",
    "Він таємно готував подарунок, а полка сделана из ДСП.",
    "这是我们的秘密，商业机密如何保护？",
    "ما هو الاقتراع السري؟",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_words_pass(text):
    assert scan(text) == []
