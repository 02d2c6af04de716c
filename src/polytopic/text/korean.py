"""A Korean noun without its particles: 학교 for 학교가, 학교를 and 학교에서는.

There is no dictionary here. Many particles have one form after a vowel and another after a consonant, which tells most
of them from a noun's own last syllable. The short lists below cover common words for which that fails.
"""

import re

_AFTER_CONSONANT = "이 은 을 과 으로 으로서 으로써 으로부터 이나 이라는 이라고 이란 이며 이다 이었다 이에요"
_AFTER_VOWEL = "가 는 를 와 로 로서 로써 로부터 라는 라고 였다 예요"
_AFTER_EITHER = "의 도 만 에 에서 에게 에게서 한테 께서 부터 까지 보다 처럼 마다 조차 만큼 입니다"
# The plural, and the endings that make a verb of a noun.
_ENDINGS = """
들 하다 한다 하는 하고 하여 하며 하면 하지 하기 하게 해서 해야 했다 했고 하였다 합니다 했습니다 해요 했어요 한 할
되다 된다 되는 되고 되어 되며 됐다 되었다 됩니다 되었습니다 된 될
"""
_FORMS = {
    form: kind
    for kind, forms in (("consonant", _AFTER_CONSONANT), ("vowel", _AFTER_VOWEL), ("either", _AFTER_EITHER))
    for form in forms.split()
} | dict.fromkeys(_ENDINGS.split(), "ending")
_LONGEST = max(map(len, _FORMS))
# Nouns and verbs end in these too, so after one syllable they are particles only if that is one of the `_SHORT` nouns.
_DOUBTFUL = "이 가 과 와 로 의 도 만 이나 이란 은 는"
_SHORT = """
것 수 등 때 곳 말 집 책 물 돈 일 밥 법 땅 산 강 몸 눈 손 힘 글 꿈 삶 옷 꽃 빵 술 쌀 약 병 맛 값 밤 방
배 비 차 표 팀 앱 공 별 달 불 숲
"""
# Nouns, and last parts of nouns, that only seem to end in a particle.
_WHOLE = """
주의 협의 합의 논의 강의 동의 결의 심의 편의 도로 경로 진로 통로 선로 항로 근로 원자로 제도 속도 온도 태도 강도
밀도 농도 습도 빈도 한도 연도 년도 용도 철도 반도 궤도 보도 지도 인도 만족도 신뢰도 정확도 인지도 선호도 경기도
강원도 제주도 결과 효과 학과 통과 부과 초과 경과 내과 안과 휴가 허가 주가 투자가 어린이 고양이 원숭이 호랑이 젊은이
놀이 먹이 불만 미만 비만 천만 백만 권한 제한 기한 북한 남한 역할 분할 아들 우크라이나 마이크로 수도 별도 일과 일가
물가 불가 불과 불의 국무회의 정상회의 방한 연한 발의
"""
_WHOLES = tuple(_WHOLE.split())
_STEM = re.compile(r".*[^\W\d_].*")
_RIEUL = 8  # The final consonant ㄹ, after which 로 stands as after a vowel.


def noun_of(word: str) -> str:
    """Any other word is returned as it is."""
    while "가" <= word[-1:] <= "힣" and not word.endswith(_WHOLES):
        cuts = range(max(1, len(word) - _LONGEST), len(word))
        if not (cut := next((cut for cut in cuts if _joins(word[:cut], word[cut:])), 0)):
            break
        word = word[:cut]
    return word


def _joins(stem: str, form: str) -> bool:
    if (kind := _FORMS.get(form)) is None or not _STEM.match(stem):
        return False
    if len(stem) == 1 and stem not in _SHORT and (kind == "ending" or form in _DOUBTFUL.split()):
        return False
    if kind in ("either", "ending") or not "가" <= stem[-1] <= "힣":
        return True
    final = (ord(stem[-1]) - ord("가")) % 28
    return (final == 0 or (final == _RIEUL and form[0] == "로")) == (kind == "vowel")
