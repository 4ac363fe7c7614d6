package commands

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) edit() *cobra.Command {
	command := &cobra.Command{
		Use:   "edit FILE --find TEXT --replace TEXT",
		Short: "Replace a passage whose layout may differ, but whose values may not",
		Long: `Replace the one passage of a text file that matches, and report the findings that this introduced.
Spacing, wrapping and indentation may differ. Names, numbers, strings, signs and operators may not.

Exits 0 when edited, 1 when edited with new findings or a failed check, and 2 when nothing was written.`,
		Example: "  hc edit app/db.py --find 'connect(host, port=8080)' --replace 'connect(host, port=9090)'\n  hc edit app/db.py --find-file old.txt --replace-file new.txt --dry-run",
		Args:    cobra.ExactArgs(1),
	}
	var edit engine.EditOptions
	var findFile, replaceFile string
	flags := command.Flags()
	flags.StringVar(&edit.Find, "find", "", "the `text` to find")
	flags.StringVar(&edit.Replace, "replace", "", "the `text` to put in its place")
	flags.StringVar(&findFile, "find-file", "", "a `file` with the text to find, or - for stdin")
	flags.StringVar(&replaceFile, "replace-file", "", "a `file` with the replacement, or - for stdin")
	flags.BoolVar(&edit.DryRun, "dry-run", false, "show the edit and its findings, and write nothing")
	a.projectFlags(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if findFile == "-" && replaceFile == "-" {
			return errors.New("only one of --find-file and --replace-file can read stdin")
		}
		edit.File = arguments[0]
		if err := errors.Join(a.editText(command, "find", findFile, &edit.Find), a.editText(command, "replace", replaceFile, &edit.Replace)); err != nil {
			return err
		}
		// A file's last line break must not join two lines, or add one, when the other text was typed without it.
		if findFile != "" && replaceFile == "" && edit.Replace != "" && !strings.HasSuffix(edit.Replace, "\n") {
			edit.Find = strings.TrimSuffix(edit.Find, "\n")
		} else if replaceFile != "" && !strings.HasSuffix(edit.Find, "\n") {
			edit.Replace = strings.TrimSuffix(edit.Replace, "\n")
		}
		edited, err := engine.Edit(command.Context(), a.options, edit)
		if refusal, ok := errors.AsType[*engine.EditRefusal](err); ok {
			if a.status = ExitError; format.value == "json" {
				return a.printJSON(refusal)
			}
			a.notify(strings.Split(err.Error(), "\n")...)
			return nil
		} else if err != nil {
			return err
		}
		a.printEdited(edited, format.value)
		return nil
	}
	return command
}

// editText takes a text from the flag of that name, or from the file that its other flag names.
func (a *app) editText(command *cobra.Command, name, path string, text *string) (err error) {
	if command.Flags().Changed(name) == (path != "") {
		return fmt.Errorf("give one of --%s and --%[1]s-file", name)
	}
	if path == "" {
		return nil
	}
	from := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("--%s-file: %w", name, err)
		}
		defer func() { _ = file.Close() }()
		from = file
	}
	if *text, err = engine.ReadEditText(from); err != nil {
		return fmt.Errorf("--%s-file: %w", name, err)
	}
	return nil
}

// printEdited returns no error, whose status would say that nothing was written.
func (a *app) printEdited(edited *engine.Edited, format string) {
	if report := edited.Report; report != nil {
		if a.notify(report.Summary.Notices...); report.Status != engine.Pass {
			a.status = ExitFindings
		}
	}
	var err error
	if format == "json" {
		err = a.printJSON(edited)
	} else {
		err = a.print(render.Edited(edited, a.usesColour()))
	}
	if err != nil {
		a.notify(err.Error())
	}
}
