"""The form field in which the person who uploads a file can say how its text is encoded."""

from django import forms

ENCODINGS = {
    "": "Automatic",
    "utf-8": "Unicode (UTF-8)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1250": "Central European (Windows-1250)",
    "gbk": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "cp874": "Thai (Windows-874)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac OS Roman)",
}


class EncodingField(forms.CharField):
    """Offers the usual encodings. Decoding checks the name, so a program may post any other."""

    def __init__(self) -> None:
        widget, help_text = forms.Select(choices=ENCODINGS.items()), "Choose one only if the names came out garbled."
        super().__init__(max_length=40, required=False, help_text=help_text, widget=widget)
