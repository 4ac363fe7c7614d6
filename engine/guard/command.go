package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"
)

// MaxStdout is how many bytes of a command's output are recorded.
const MaxStdout = 1 << 20

// ErrNotStarted wraps the reason why a command could not start. Nothing happened, and no claim remains.
var ErrNotStarted = errors.New("cannot start the command")

// Command is a program to run as an effect.
type Command struct {
	// Words are the program and its arguments, and the effect's payload.
	Words          []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals delivers those to pass on to the program.
	Signals <-chan os.Signal
}

// Exit is how a command ended, now or earlier.
type Exit struct {
	// Record's status is Executing if the command was interrupted, so that its outcome is unknown.
	Record *Record
	// Status is the exit status, or 128 and the number of a fatal signal.
	Status int
	// Repeat is set if nothing ran, and Replayed if there was then output to replay.
	Repeat, Replayed bool
	// Cut is set if the record holds only the start of stdout.
	Cut bool
}

// transcript is a command's result. Its stdout is in one of two fields, as JSON's strings cannot hold all bytes.
type transcript struct {
	Status *int   `json:"exit_status"`
	Text   string `json:"stdout,omitempty"`
	Bytes  []byte `json:"stdout_base64,omitempty"`
	Cut    bool   `json:"stdout_cut,omitempty"`
}

func outcomeOf(status int, stdout []byte, cut bool) Outcome {
	t := transcript{Status: &status, Bytes: stdout, Cut: cut}
	if utf8.Valid(stdout) {
		t.Text, t.Bytes = string(stdout), nil
	}
	text, _ := json.Marshal(t) // It has only numbers, strings and bytes.
	return Outcome{Result: string(text)}
}

// Run runs a command at most once, and answers a repeat with the same stdout and exit status.
func (s *Store) Run(call Call, command Command) (Exit, error) {
	if len(command.Words) == 0 {
		return Exit{}, fmt.Errorf("%w: there is no command", ErrBadRequest)
	}
	call.Payload = wordsPayload(command.Words)
	answer, err := s.Claim(call)
	if err != nil {
		return Exit{Record: answer.Record}, err
	}
	output := &recorder{live: command.Stdout}
	if !answer.Run {
		return replay(answer.Record, output)
	}
	id, claim := answer.Record.ID, answer.Claim
	child, pipe, err := command.start()
	if err != nil {
		if unreleased := s.Release(id, claim); unreleased != nil {
			return Exit{}, fmt.Errorf("the command did not start (%w), but effect %s stays claimed: %w", err, id, unreleased)
		}
		return Exit{}, fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	status, known := command.wait(child, pipe, output)
	stdout, cut, writeErr := output.finish()
	exit, settle := Exit{Status: status, Cut: cut}, s.Commit
	if status != 0 {
		settle = s.Fail
	}
	if !known {
		exit.Record, err = s.Abandon(id, claim)
	} else if exit.Record, err = settle(id, claim, outcomeOf(status, stdout, cut)); err != nil && len(stdout) > 0 {
		// A disk that is nearly full may still hold the status.
		exit.Cut = true
		exit.Record, err = settle(id, claim, outcomeOf(status, nil, true))
	}
	if err != nil {
		return exit, fmt.Errorf("the command ran and ended with status %d, but that was not recorded for effect %s: %w", status, id, err)
	}
	if writeErr != nil {
		return exit, fmt.Errorf("the command ran and ended with status %d, but its output could not be printed: %w", status, writeErr)
	}
	return exit, nil
}

func replay(r *Record, output *recorder) (Exit, error) {
	var t transcript
	if json.Unmarshal([]byte(r.Result), &t) != nil || t.Status == nil {
		if r.Status != Committed {
			return Exit{Record: r}, fmt.Errorf("%w: effect %s failed, and its result is no command's", ErrNotRunnable, r.ID)
		}
		return Exit{Record: r, Repeat: true}, nil
	}
	_, _ = output.Write(append(t.Bytes, t.Text...))
	_, _, err := output.finish()
	return Exit{Record: r, Status: *t.Status, Repeat: true, Replayed: true, Cut: t.Cut}, err
}

// start returns the process, and the pipe that carries its stdout.
func (c Command) start() (*exec.Cmd, *os.File, error) {
	select {
	case signal := <-c.Signals:
		return nil, nil, fmt.Errorf("a signal came first (%s)", signal)
	default:
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = writer.Close() }()
	child := exec.Command(c.Words[0], c.Words[1:]...)
	child.Stdin, child.Stdout, child.Stderr = c.Stdin, writer, c.Stderr
	if err := child.Start(); err != nil {
		_ = reader.Close()
		return nil, nil, err
	}
	return child, reader, nil
}

// wait lasts, as a shell's pipeline does, until the command has exited and all of its children have closed stdout.
func (c Command) wait(child *exec.Cmd, pipe *os.File, output *recorder) (status int, known bool) {
	defer func() { _ = pipe.Close() }()
	exited, copied := make(chan struct{}), make(chan struct{})
	go func() { _ = child.Wait(); close(exited) }()
	go func() { _, _ = io.Copy(output, pipe); close(copied) }()
	interrupted := false
	for running := true; running; {
		select {
		case signal := <-c.Signals:
			interrupted = true
			passOn(child.Process, signal)
		case <-exited:
			running = false
		}
	}
	status = child.ProcessState.ExitCode()
	// A program that catches Ctrl-C and gives up tells no more than one that dies of it.
	known = status == 0 || status > 0 && !interrupted
	if signal := fatalSignal(child.ProcessState); signal != 0 {
		status, interrupted = 128+signal, true
	}
	var grace <-chan time.Time
	if interrupted {
		grace = time.After(time.Second)
	}
	select {
	case <-copied:
		return status, known
	case <-grace:
	case <-c.Signals:
	}
	output.mutex.Lock()
	defer output.mutex.Unlock()
	output.cut = true
	return status, known
}

// recorder passes output on and keeps its start. It never fails, so the command does not die half-way for want of a reader.
type recorder struct {
	live  io.Writer
	mutex sync.Mutex
	kept  []byte
	cut   bool
	err   error
}

func (r *recorder) Write(chunk []byte) (int, error) {
	r.mutex.Lock()
	room := min(len(chunk), MaxStdout-len(r.kept))
	r.kept, r.cut = append(r.kept, chunk[:room]...), r.cut || room < len(chunk)
	broken := r.err != nil || r.live == nil
	r.mutex.Unlock()
	if !broken {
		_, err := r.live.Write(chunk)
		r.mutex.Lock()
		r.err = err
		r.mutex.Unlock()
	}
	return len(chunk), nil
}

// finish returns no error for a reader that has gone away.
func (r *recorder) finish() (kept []byte, cut bool, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !errors.Is(r.err, syscall.EPIPE) {
		err = r.err
	}
	return r.kept, r.cut, err
}
