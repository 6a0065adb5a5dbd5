"""The programs on trial: where their source comes from, what is planted in it, and how they run.

A plant is a loop at the top of one of the program's functions. Its rate is the mean number of turns
for each call, so one build serves every size. A driver does one round of fixed work for each rate
in TRIAL_RATES, with the plant numbered TRIAL_KIND at that rate, and prints each round's CPU seconds.
"""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

KINDS = ("leaf", "caller", "library", "allocation")
DRIVERS = Path(__file__).resolve().parents[2] / "producers/trial"


class Plant(NamedTuple):
    function: str  # as profview names it
    file: str
    opening: str  # how the function's definition starts
    work: str


def call(command, folder=None, **variables):
    """Returns what the command prints, or ends the trial with its complaint."""
    command = [str(word) for word in command]
    done = subprocess.run(command, cwd=folder, env={**os.environ, **variables}, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(f"trial: failed: {' '.join(command)}\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


class Program:
    """Subclasses give name, held_out, seconds, suffix, loop, plants, fetch, compile and command."""

    def __init__(self, work):
        self.folder = work / "programs" / self.name

    def build(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.fetch()
        for number, kind in enumerate(KINDS):
            plant = self.plants[kind]
            path = self.folder / plant.file
            text = path.read_text()
            opening = re.search(re.escape(plant.opening) + r"[^{;]*\{", text)
            if not opening:
                sys.exit(f"trial: this version of {path} has no '{plant.opening}'")
            loop = self.loop.replace("KIND", str(number))
            path.write_text(f"{text[:opening.end()]}\n{loop} {{\n{plant.work}\n}}{text[opening.end():]}")
        self.compile()

    def run(self, kind, rates, profile=None):
        """Returns the CPU seconds of each round."""
        printed = call(self.command(profile), self.folder, TRIAL_KIND=str(KINDS.index(kind)),
                       TRIAL_RATES=" ".join(f"{rate:.5g}" for rate in rates))
        return [float(word) for word in printed.splitlines()[-1].split()]

    def record(self, kind, rates, profile):
        return self.run(kind, rates, profile)

    def compile(self):
        pass


class Gofmt(Program):
    name, held_out, seconds, suffix = "gofmt", False, 4.5, ".pprof"
    module = "example.org/gofmt"
    loop = "for trial.Due[KIND] += trial.Rate[KIND]; trial.Due[KIND] >= 1; trial.Due[KIND]--"
    plants = {
        "leaf": Plant(
            f"{module}/go/scanner.(*Scanner).scanIdentifier", "go/scanner/scanner.go",
            "func (s *Scanner) scanIdentifier(",
            """for i := s.offset; i < len(s.src) && s.src[i] != '\\n'; i++ {
                   trial.Sum = trial.Sum*31 + int(s.src[i])
               }"""),
        "caller": Plant(
            f"{module}/go/printer.(*printer).exprList", "go/printer/nodes.go",
            "func (p *printer) exprList(",
            "for _, x := range list { trial.Sum += p.lineFor(x.End()) - p.lineFor(x.Pos()) }"),
        "library": Plant(
            f"{module}/go/parser.(*parser).parseIdent", "go/parser/parser.go",
            "func (p *parser) parseIdent(",
            "if trial.Identifier.MatchString(p.lit) { trial.Sum++ }"),
        "allocation": Plant(
            f"{module}/go/parser.(*parser).parseCallOrConversion", "go/parser/parser.go",
            "func (p *parser) parseCallOrConversion(",
            "trial.Kept = append(make([]ast.Expr, 0, 16), fun)"),
    }

    def fetch(self):
        """Moves the formatter's packages out of the standard library, into a module."""
        library = Path(call(["go", "env", "GOROOT"]).strip()) / "src"
        used = call(["go", "list", "-deps", "go/format"], self.folder).split()
        packages = [name for name in used if name.startswith("go/") or name == "text/tabwriter"]
        imports = re.compile('"(' + "|".join(packages) + ')"$', re.MULTILINE)
        planted = {plant.file for plant in self.plants.values()}
        for package in packages:
            (self.folder / package).mkdir(parents=True, exist_ok=True)
            for name in call(["go", "list", "-f", '{{join .GoFiles " "}}', package], self.folder).split():
                text = imports.sub(rf'"{self.module}/\1"', (library / package / name).read_text())
                if f"{package}/{name}" in planted:
                    text = text.replace("import (", f'import (\n"{self.module}/trial"', 1)
                (self.folder / package / name).write_text(text)
        for name in ("trial", "input"):
            (self.folder / name).mkdir()
        (self.folder / "trial/trial.go").write_text("""package trial
            import "regexp"
            var Rate, Due [4]float64
            var Sum int
            var Kept any
            var Identifier = regexp.MustCompile(`^[\\pL_][\\pL\\pN_]*$`)
            """)
        version = re.search(r"\d+\.\d+", call(["go", "env", "GOVERSION"]))[0]
        (self.folder / "go.mod").write_text(f"module {self.module}\ngo {version}\n")
        shutil.copy(library / "go/printer/nodes.go", self.folder / "input/nodes.go.txt")
        shutil.copy(library / "go/scanner/scanner.go", self.folder / "input/scanner.go.txt")
        shutil.copy(DRIVERS / "gofmt.go", self.folder / "main.go")

    def compile(self):
        call(["go", "build", "-buildvcs=false", "-o", "gofmt"], self.folder)

    def command(self, profile):
        return ["./gofmt", profile] if profile else ["./gofmt"]


class Acorn(Program):
    name, held_out, seconds, suffix = "acorn", True, 4, ".cpuprofile"
    flags = ("--no-turbo-inlining",)  # as docs/comparing.md advises
    loop = "for (trial.due[KIND] += trial.rate[KIND]; trial.due[KIND] >= 1; trial.due[KIND]--)"
    plants = {
        "leaf": Plant(
            "pp.skipSpace", "acorn.js", ".skipSpace = function(",
            """for (var at = this.pos; at < this.input.length && this.input.charCodeAt(at) !== 10; at++)
                 trial.sum = (trial.sum * 31 + this.input.charCodeAt(at)) & 0xffffff;"""),
        "caller": Plant(
            "pp$5.parseSubscripts", "acorn.js", ".parseSubscripts = function(",
            "if (this.canInsertSemicolon()) trial.sum ^= 1;"),
        "library": Plant(
            "pp.finishToken", "acorn.js", ".finishToken = function(",
            'trial.sum ^= trial.util.format("%s at %d", type.label, this.pos).length;'),
        "allocation": Plant(
            "pp$5.parseIdent", "acorn.js", ".parseIdent = function(",
            """trial.kept[trial.next++ & 63] =
                 {name: this.value, range: [this.start, this.end], scopes: this.scopeStack.slice()};"""),
    }

    def fetch(self):
        text = Path("/usr/share/nodejs/acorn/dist/acorn.js").read_text()
        shutil.copy("/usr/share/nodejs/acorn-loose/dist/acorn-loose.js", self.folder / "input.js")
        (self.folder / "acorn.js").write_text("""const trial = exports.trial = {
            rate: new Float64Array(4), due: new Float64Array(4), sum: 0, next: 0,
            kept: new Array(64).fill(null), util: require("util")};\n""" + text)
        shutil.copy(DRIVERS / "acorn.js", self.folder / "main.js")

    def command(self, profile):
        if not profile:
            return ["node", *self.flags, "main.js"]
        return ["node", *self.flags, "--cpu-prof", f"--cpu-prof-dir={profile.parent}",
                f"--cpu-prof-name={profile.name}", "main.js"]


class InlinedAcorn(Acorn):
    name, flags = "acorn-inlined", ()


class Stb(Program):
    name, held_out, seconds, suffix = "stb", False, 1.5, ".perf.txt"
    loop = Acorn.loop
    plants = {
        "leaf": Plant(
            "stbi__parse_huffman_block", "stb_image.h", "static int stbi__parse_huffman_block(",
            """unsigned sum = 0;
               for (stbi_uc *at = a->zbuffer; at < a->zbuffer_end; at++) sum = (sum * 31 + *at) % 65521;
               trial.sum = sum;"""),
        "caller": Plant(
            "stbiw__jpg_processDU", "stb_image_write.h", "static int stbiw__jpg_processDU(",
            """stbi__write_context nowhere = {s->func};
               int bits = 0, count = 0;
               for (int y = 0; y < 8; y++) {
                   float row[8];
                   memcpy(row, CDU + y * du_stride, sizeof row);
                   stbiw__jpg_DCT(row, row + 1, row + 2, row + 3, row + 4, row + 5, row + 6, row + 7);
                   stbiw__jpg_writeBits(&nowhere, &bits, &count, HTAC[(int)row[1] & 7]);
               }"""),
        "library": Plant(
            "stbi__jpeg_decode_block", "stb_image.h", "static int stbi__jpeg_decode_block(",
            """char note[64];
               trial.sum = snprintf(note, sizeof note, "component %d, DC %d", b, j->img_comp[b].dc_pred);"""),
        "allocation": Plant(
            "stbiw__encode_png_line", "stb_image_write.h", "static void stbiw__encode_png_line(",
            """unsigned slot = trial.next++ % 256;
               free(trial.kept[slot]);
               trial.kept[slot] = calloc(width + y, n);"""),
    }

    def fetch(self):
        for name in ("stb_image.h", "stb_image_write.h"):
            shutil.copy(Path("/usr/include/stb") / name, self.folder)
        shutil.copy(DRIVERS / "stb.c", self.folder / "main.c")

    def compile(self):
        # The planted functions must keep their frames and their names.
        call(["gcc", "-O2", "-g", "-fno-inline-functions-called-once", "-fno-ipa-sra", "-fno-ipa-cp",
              "-fno-partial-inlining", "main.c", "-lm", "-o", "stb"], self.folder)

    def command(self, profile):
        # The C library has no frame pointers, so following them would skip its caller.
        recorder = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "997", "--call-graph", "dwarf,16384",
                    "--no-buildid", "--no-bpf-event", "-o", "perf.data"]
        return [*recorder, "./stb"] if profile else ["./stb"]

    def record(self, kind, rates, profile):
        (self.folder / "perf.data").unlink(missing_ok=True)
        times = self.run(kind, rates, profile)
        profile.write_text(call(["perf", "script", "--no-inline", "-i", "perf.data"], self.folder))
        return times


class Asm(Program):
    name, held_out, seconds, suffix = "asm", True, 3, ".jfr"
    loop = "for (Rewrite.due[KIND] += Rewrite.rate[KIND]; Rewrite.due[KIND] >= 1; Rewrite.due[KIND]--)"
    plants = {
        "leaf": Plant(
            "example.asm.ByteVector.putUTF8", "ByteVector.java", "public ByteVector putUTF8(",
            """for (int at = 0; at < length && at < 64; at++)
                   Rewrite.sum = Rewrite.sum * 31 + data[length - 1 - at];"""),
        "caller": Plant(
            "example.asm.SymbolTable.addConstantNameAndType", "SymbolTable.java",
            "int addConstantNameAndType(",
            "Rewrite.sum += addConstantUtf8(name) + addConstantUtf8(descriptor);"),
        "library": Plant(
            "example.asm.MethodWriter.visitFieldInsn", "MethodWriter.java", "public void visitFieldInsn(",
            "if (Rewrite.identifier.matcher(name).matches()) Rewrite.sum++;"),
        "allocation": Plant(
            "example.asm.MethodWriter.visitVarInsn", "MethodWriter.java", "public void visitVarInsn(",
            "Rewrite.kept[Rewrite.next++ & 4095] = new int[32 + maxLocals];"),
    }

    def fetch(self):
        """Moves ASM out of the JDK. Installing the source package would upgrade the JDK with it."""
        version = re.search(r"\d+", call(["javac", "-version"]))[0]
        package = self.folder / "package"
        package.mkdir()
        call(["apt-get", "download", f"openjdk-{version}-source"], package)
        call(["dpkg-deb", "--extract", next(package.glob("*.deb")), package])
        inside = "jdk.internal.org.objectweb.asm"
        with zipfile.ZipFile(next(path for path in package.rglob("src.zip") if path.is_file())) as archive:
            for entry in zipfile.Path(archive, f"java.base/{inside.replace('.', '/')}/").iterdir():
                if entry.is_file():
                    (self.folder / entry.name).write_text(entry.read_text().replace(inside, "example.asm"))
        shutil.rmtree(package)
        shutil.copy(DRIVERS / "Rewrite.java", self.folder)

    def compile(self):
        call(["javac", "-nowarn", "-d", "classes", *self.folder.glob("*.java")], self.folder)

    def command(self, profile):
        recorder = [f"-XX:StartFlightRecording=settings=profile,jdk.ExecutionSample#period=2ms,"
                    f"filename={profile}"] if profile else []
        # The optimizing compiler would take longer to settle than the run lasts.
        return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+DebugNonSafepoints", *recorder, "-cp", "classes", "example.asm.Rewrite"]


PROGRAMS = (Gofmt, Stb, Acorn, Asm)
ONLY_WHEN_NAMED = (InlinedAcorn,)
