# From the rows of bench/zoo.sh, as one array, to its Markdown tables. Totals cover the bugs for which every
# searcher that is shown has a row.
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def grouped: if length > 3 then (.[:-3] | grouped) + "," + .[-3:] else . end;
def whole: round | tostring | grouped;
def decimals($places): pow(10; $places) as $unit | (. * $unit | round) as $scaled
    | "\($scaled / $unit | floor).\($scaled % $unit + $unit | tostring | .[1:])";
def seconds: decimals(if . < 1 then 3 else 2 end);
def line: "| " + join(" | ") + " |";
def header: line, "|---|" + "--:|" * (length - 1);
def title: {brink: "brink", libfuzzer: "libFuzzer", hypothesis: "Hypothesis", fixed: "Fixed list"}[.];

def cell: {
    cases: map(.cases) | median, seconds: map(.seconds) | median, slowest: map(.seconds) | max,
    found: map(select(.found)) | length, unproven: map(select(.unproven)) | length, seeds: length,
    run: map(.cases) | add, invalid: map(.invalid // 0) | add
};

def totals($searchers):
    def row($name; figure): [$name, ($searchers[] as $searcher | map(.[$searcher]) | figure)] | line;
    (["", ($searchers[] | title)] | header),
    row("Bugs found with every seed"; map(select(.found == .seeds)) | length | tostring),
    row("Bugs found with any seed"; map(select(.found > 0)) | length | tostring),
    row("Runs that found their bug"; "\(map(.found) | add) of \(map(.seeds) | add)"),
    row("Of those, by a suspicion that was not put to proof"; map(.unproven) | add | tostring),
    row("Cases, median bug"; map(.cases) | median | whole),
    row("Seconds, median bug"; map(.seconds) | median | seconds),
    row("Seconds, slowest bug"; map(.seconds) | max | seconds),
    row("Seconds, slowest run"; map(.slowest) | max | seconds),
    row("Invalid inputs, not counted as cases";
        (map(.invalid) | add) as $invalid | "\(100 * $invalid / ([1, $invalid + (map(.run) | add)] | max) | whole)%");

# Against the best of `$rivals`: by the median over bugs, and then bug by bug.
def ratio($name; $rivals; $figure):
    def over($own): . / ([$own, 1e-6] | max);
    (map(.brink[$figure]) | median) as $own
    | [$name,
       ([$rivals[] as $rival | map(.[$rival][$figure]) | median] | min | over($own) | decimals(1)),
       (map(.brink[$figure] as $here | [.[$rivals[]][$figure]] | min | over($here)) | median | decimals(1))]
    | line;

def ratios:
    (["Times brink's figure", "Ratio of the medians", "Median of the ratios"] | header),
    ratio("Cases of the better searching baseline"; ["libfuzzer", "hypothesis"]; "cases"),
    ratio("Seconds of Hypothesis"; ["hypothesis"]; "seconds");

(["brink", "libfuzzer", "hypothesis", "fixed"] - (["brink", "libfuzzer", "hypothesis", "fixed"] - map(.searcher)))
    as $searchers
| (group_by([.class, .bug]) | map((.[0] | {bug, class, batch}) + (group_by(.searcher) | map({(.[0].searcher): cell}) | add)))
    as $bugs
| "Each cell: median cases, median seconds, and the seeds that found the bug.", "",
  (["Bug", "Class", "Batch", ($searchers[] | title)] | header),
  ($bugs[] | [.bug, (.class | tostring), .batch, (.[$searchers[]]
      | if . then "\(.cases | whole), \(.seconds | seconds) s, \(.found)/\(.seeds)" else "-" end)] | line),
  ($bugs | map(select([.[$searchers[]]] | all)) | select(length > 0)
   | (["All bugs", .], (group_by(.batch) | select(length > 1) | reverse[] | ["The \(.[0].batch) batch", .]))
   | "", "### \(.[0]) (\(.[1] | length))", "",
     (.[1] | totals($searchers), (select(.[0] | .brink and .libfuzzer and .hypothesis) | "", ratios)))
