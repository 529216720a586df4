package model_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/playbooks"
	"github.com/cairn/cairn/plugins/sdk"
)

var repository = &sdk.Ground{Actions: []*sdk.ActionSpec{{Name: "read"}, {Name: "write"}, {Name: "shell"}}}

// writer opens a run in the form "text", in which only shop/till.py exists, and gives its first question.
func writer(t *testing.T, task string) (*table, *sdk.Question) {
	table := sit(t, repository)
	table.builds(`{"form": "Text"}`, task)
	resp := table.choose(table.lived("", &sdk.Observation{}))
	if resp.Question != nil {
		return table, resp.Question
	}
	req := &sdk.ChooseRequest{}
	for _, step := range resp.Steps {
		o := &sdk.Observation{Text: "there is no file", Effect: sdk.EffectNone}
		if sdk.Line(step.Action) == `read {"path":"shop/till.py"}` {
			o = &sdk.Observation{Text: "total = 0", Effect: sdk.EffectShown}
		}
		req.Turns = append(req.Turns, table.lived("read", o).Turns...)
	}
	return table, table.choose(req).Question
}

func TestCodeBlocksBecomeFilesAndCommands(t *testing.T) {
	const one, two = "Mend os.path in shop/till.py.", "Move it from shop/till.py to shop/sums.py."
	for _, c := range []struct{ task, reply, want string }{
		{one, "Here:\n```python\nif a:\n    b\n```\nUse it so:\n```python\nprint(a long example)\n```", `write {"content":"if a:\n    b\n","path":"shop/till.py"}`},
		{one, "till.py was:\n```\na\n```\ntill.py is now:\n```\na + b\n```\nSee till.py:\n```\nb\n```", `write {"content":"a + b\n","path":"shop/till.py"}`},
		{one, "**`run.sh`**:\r\n```sh\r\nls\n```\r\n```bash\nsh run.sh\n```", `write {"content":"ls\n","path":"run.sh"} shell {"command":"sh run.sh"}`},
		{one, "<think>```\nno\n```</think>1. So:\n   ````\n   '<think>'\n   ```\n   ````", "write {\"content\":\"'<think>'\\n```\\n\",\"path\":\"shop/till.py\"}"},
		{two, "From till.py to sums.py:\n```\na\n```\nAnd till.py:\n```\nb\n```", `write {"content":"a\n","path":"shop/sums.py"} write {"content":"b\n","path":"shop/till.py"}`},
		{one, "<file>\n```\nall:\n\tcc\n    ```\n```", "write {\"content\":\"all:\\n\\tcc\\n    ```\\n\",\"path\":\"shop/till.py\"}"},
		{one, "10. So:\n    ```\n    if a:\n        b\n    ```", `write {"content":"if a:\n    b\n","path":"shop/till.py"}`},
		{one, "1. So:\n   ```\n   a\nb\n   ```\nThen:\n```sh\nls\n```", ""},
		{two, "```\na\n```", ""},
		{two, "/home/me/shop/sums.py\n```\na\n```", `write {"content":"a\n","path":"shop/sums.py"}`},
		{one, "shop/till.py\n```diff\n-a\n+b\n```", ""},
		{one, "```python\ncut sho", ""},
		{one, "```python\n```", ""},
		{"Tidy up.", "I will.", ""},
	} {
		table, _ := writer(t, c.task)
		resp := table.says(c.reply)
		var got []string
		for _, step := range resp.Steps {
			got = append(got, sdk.Line(step.Action))
		}
		if strings.Join(got, " ") != c.want || (resp.Forfeit == "") == (c.want == "") {
			t.Errorf("%q gave %v", c.reply, resp)
		}
	}
}

func TestListingsSayDoneUntilTheyStopChanging(t *testing.T) {
	table, q := writer(t, "Mend shop/till.py, as of v1.x.")
	if first := q.Messages[0].Text; !strings.HasPrefix(first, "shop/till.py holds:\n\n```py\ntotal = 0\n```") || strings.Contains(first, "no file") ||
		len(q.Tools) > 0 || q.Schema != "" {
		t.Fatalf("got %v", q)
	}
	const look, listing = "```sh\nls\n```", "```\ntotal = 1\n```"
	table.says(look)
	if table.gets("shop") == nil {
		t.Fatal("the model wasn't told how its command went")
	}
	write := func(effect sdk.Effect) sdk.Outcome {
		table.says(listing)
		return table.choose(table.lived("write", &sdk.Observation{Text: "Wrote it.", Effect: effect})).Ending.GetOutcome()
	}
	if got := write(sdk.EffectChanged); got != sdk.Done {
		t.Fatalf("a listing gave %v", got)
	}
	if diff := cmp.Diff([]string{look, "shop", listing, "Wrote it.\n\n1 failed"}, transcript(t, table.gets("1 failed"))); diff != "" {
		t.Error(diff)
	}
	if got := write(sdk.EffectNone); got != sdk.Stuck {
		t.Errorf("the same listing again gave %v", got)
	}
}

func TestABlockThatOnlyUsesAFileDoesNotReplaceIt(t *testing.T) {
	const test, mended = "```python\ndef test_total():\n    assert total([]) == 0\n```", "```python\ndef total(items: list):\n    return 0\n```"
	for reply, writes := range map[string]bool{test: false, "A test of till.py:\n" + test: false, "shop/till.py\n" + test: true, mended: true} {
		table, _ := writer(t, "Mend shop/till.py.")
		table.says("```python\ndef total(items):\n    return sum(items)\n```")
		table.choose(table.lived("write", &sdk.Observation{Text: "Wrote it.", Effect: sdk.EffectChanged}))
		table.gets("Add a test.")
		if resp := table.says(reply); (len(resp.Steps) > 0) != writes || (resp.Forfeit == "") != writes {
			t.Errorf("%q gave %v", reply, resp)
		}
	}
}

func TestAFileThatTheTaskQuotesIsNotShownTwice(t *testing.T) {
	if _, q := writer(t, "shop/till.py has\ntotal = 0\nMend it."); strings.Contains(q.Messages[0].Text, "holds:") {
		t.Errorf("got %v", q)
	}
}

func TestAModelThatAnswersInCodeBlocksIsAskedForThemWhereTheyCanBeUsed(t *testing.T) {
	for ground, want := range map[*sdk.Ground]string{repository: "code block", bench: "JSON object"} {
		table := sit(t, ground)
		table.builds("", "")
		table.choose(table.lived("", &sdk.Observation{}))
		table.says("```\na\n```")
		if q := table.says("```\na\n```").Question; len(q.GetTools()) > 0 || !strings.Contains(q.GetInstructions(), want) {
			t.Errorf("got %v", q)
		}
	}
	table := sit(t, bench)
	table.builds(`{"form": "text"}`, "")
	if _, err := table.player.Choose(t.Context(), &sdk.ChooseRequest{Opening: table.opening}); err == nil || !strings.Contains(err.Error(), "read, write and shell") {
		t.Errorf("got %v", err)
	}
}

func TestASmallBuildersFirstPromptIsNoLongerThanWithNoHarness(t *testing.T) {
	first := func(prompt string, criteria ...*sdk.Criterion) string {
		table := sit(t, repository)
		table.builds(`{"form": "text"}`, "Tidy up")
		table.opening.Prompt, table.opening.Rules = prompt, nil
		table.opening.Attempt.Goal.Criteria = criteria
		req := table.lived("", &sdk.Observation{Text: "The checkout is ready."})
		req.Briefing = &sdk.Briefing{Lasting: "The facts and the criteria.\n", Text: "The facts and the criteria.\n"}
		q := table.choose(req).Question
		return q.Instructions + "\n" + q.Messages[0].Text
	}
	raw, err := playbooks.Files.ReadFile("prompts/raw_builder.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first(string(raw)), first("", &sdk.Criterion{Proof: sdk.ByCheck})); diff != "" {
		t.Error(diff)
	}
	if got := first("", &sdk.Criterion{Text: "It is kind."}); !strings.Contains(got, "The facts and the criteria.") {
		t.Errorf("a criterion that no gate checks went untold:\n%s", got)
	}
}
