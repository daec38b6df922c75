"""Read and patch a compiled Java class: chapter 4 of the JVM specification, as far as needed."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

STATIC, FINAL, INTERFACE, SYNTHETIC, ENUM = 0x8, 0x10, 0x200, 0x1000, 0x4000
_TEXT, _LONG, _DOUBLE, _CLASS, _STRING, _DYNAMIC_CALL = 1, 5, 6, 7, 8, 18
_REFERENCES = (9, 10, 11)  # to a field, a method, an interface's method
_ENTRY_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # the others take 4
_TABLESWITCH, _LOOKUPSWITCH, _WIDE, _IINC = 170, 171, 196, 132
_LINKING = range(178, 187)  # from getstatic to invokedynamic
_OPERAND_BYTES = {
    **dict.fromkeys((16, 18, *range(21, 26), *range(54, 59), 169, 188), 1),
    **dict.fromkeys((17, 19, 20, _IINC, *range(153, 169), *range(178, 185)), 2),
    **dict.fromkeys((187, 189, 192, 193, 198, 199), 2),
    197: 3,
    **dict.fromkeys((185, 186, 200, 201), 4),
}


class Reference(NamedTuple):
    owner: str
    name: str
    descriptor: str


@dataclass(frozen=True)
class Member:
    """A field or a method. `offset` is where it starts in the class's body."""

    name: str
    descriptor: str
    flags: int
    offset: int
    is_constant: bool
    code: bytes


class ClassFile:
    """Patches change the constant pool and members' heads only, so no instruction ever moves."""

    def __init__(self, content: bytes) -> None:
        self._head = content[:8]
        self.release = int.from_bytes(content[6:8]) - 44
        self._pool: list[tuple[int, bytes]] = [(0, b"")]
        at = 10
        while len(self._pool) < int.from_bytes(content[8:10]):
            tag, at = content[at], at + 1
            size = _ENTRY_BYTES.get(tag, 4)
            if tag == _TEXT:
                size, at = int.from_bytes(content[at : at + 2]), at + 2
            self._pool.append((tag, content[at : at + size]))
            at += size
            if tag in (_LONG, _DOUBLE):  # these take two slots
                self._pool.append((0, b""))
        self._body = bytearray(content[at:])
        self.flags, this, _, interfaces = struct.unpack_from(">4H", self._body)
        self.name = self._class_name(this)
        self.fields, end = self._members(8 + 2 * interfaces)
        self.methods, _ = self._members(end)

    def classes(self) -> set[str]:
        return {self._class_name(index) for index in self._indices(_CLASS)}

    def references(self) -> set[Reference]:
        return {self._reference(index) for index in self._indices(*_REFERENCES)}

    def links(self, method: Member) -> Iterator[Reference]:
        """The fields and methods that `method` uses. A lambda has no owner."""
        code, at = method.code, 0
        while at < len(code):
            if code[at] in _LINKING:
                yield self._reference(int.from_bytes(code[at + 1 : at + 3]))
            at = _next_instruction(code, at)

    def redirect(self, owner: str, name: str, new_owner: str) -> None:
        """Make each use of a static member go to its namesake in another class."""
        for index in self._indices(*_REFERENCES):
            if self._reference(index)[:2] == (owner, name):
                target = self._add(_CLASS, self._add(_TEXT, new_owner.encode()))
                tag, data = self._pool[index]
                self._pool[index] = tag, target + data[2:]

    def replace_class(self, old: str, new: str) -> None:
        literals = {int.from_bytes(self._pool[index][1]) for index in self._indices(_STRING)}
        for index in set(self._indices(_TEXT)) - literals:
            text = self._pool[index][1].replace(f"L{old};".encode(), f"L{new};".encode())
            self._pool[index] = _TEXT, new.encode() if text == old.encode() else text

    def redeclare(self, member: Member, name: str | None, flags: int) -> None:
        head = flags.to_bytes(2) + (self._add(_TEXT, name.encode()) if name else b"")
        self._body[member.offset : member.offset + len(head)] = head

    def content(self) -> bytes:
        entries = (
            bytes([tag]) + (len(data).to_bytes(2) if tag == _TEXT else b"") + data
            for tag, data in self._pool
            if tag
        )
        return self._head + len(self._pool).to_bytes(2) + b"".join(entries) + self._body

    def _add(self, tag: int, data: bytes) -> bytes:
        self._pool.append((tag, data))
        return (len(self._pool) - 1).to_bytes(2)

    def _indices(self, *tags: int) -> list[int]:
        return [index for index, (tag, _) in enumerate(self._pool) if tag in tags]

    def _text(self, index: int) -> str:
        # A character beyond 16 bits is stored as two surrogates.
        halves = self._pool[index][1].decode(errors="surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _class_name(self, index: int) -> str:
        return self._text(int.from_bytes(self._pool[index][1]))

    def _reference(self, index: int) -> Reference:
        tag, data = self._pool[index]
        owner, signature = struct.unpack(">2H", data)
        name, descriptor = map(self._text, struct.unpack(">2H", self._pool[signature][1]))
        return Reference("" if tag == _DYNAMIC_CALL else self._class_name(owner), name, descriptor)

    def _members(self, at: int) -> tuple[list[Member], int]:
        body, members = self._body, []
        count, at = int.from_bytes(body[at : at + 2]), at + 2
        for _ in range(count):
            flags, name, descriptor, attribute_count = struct.unpack_from(">4H", body, at)
            start, at, attributes = at, at + 8, {}
            for _ in range(attribute_count):
                kind, size = struct.unpack_from(">HI", body, at)
                attributes[self._text(kind)] = bytes(body[at + 6 : at + 6 + size])
                at += 6 + size
            code = attributes.get("Code", b"")
            code = code[8 : 8 + int.from_bytes(code[4:8])]
            constant = "ConstantValue" in attributes
            members.append(
                Member(self._text(name), self._text(descriptor), flags, start, constant, code)
            )
        return members, at


def _next_instruction(code: bytes, at: int) -> int:
    aligned = (at + 4) & ~3
    if code[at] == _TABLESWITCH:
        low, high = struct.unpack_from(">2i", code, aligned + 4)
        return aligned + 12 + 4 * int(high - low + 1)
    if code[at] == _LOOKUPSWITCH:
        return aligned + 8 + 8 * int.from_bytes(code[aligned + 4 : aligned + 8])
    if code[at] == _WIDE:
        return at + (6 if code[at + 1] == _IINC else 4)
    return at + 1 + _OPERAND_BYTES.get(code[at], 0)
