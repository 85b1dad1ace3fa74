package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"voiced/internal/config"
	"voiced/internal/daemon"
	"voiced/internal/health"
)

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Run the daemon",
		Long:  "Run the daemon. It prints the conversation, and on a terminal takes typed text.\nSIGHUP reloads the site; SIGTERM stops it.",
		Args:  cobra.NoArgs,
	}
	path := configFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		reloads := watchReloads()
		c, s, err := loadAll(*path)
		if err != nil {
			return err
		}
		log := newLogger(slog.LevelInfo)
		d, err := daemon.Start(command.Context(), c, s, os.Stdout, log)
		if err != nil {
			return err
		}
		defer d.Close()
		if attended() {
			go d.Attend(os.Stdin, os.Stdout)
		} else if c.Listen.Mode == config.PushToTalk && c.Listen.KeyDevice+c.Listen.GPIO.Chip == "" && c.Audio.Input != config.None {
			log.Warn("there is no talk key but the console's: set listen.key_device or listen.gpio, or listen.mode to open")
		}
		log.Info("ready", "version", buildVersion(), "site", s.Name, "vehicles", len(s.Vehicles))
		go d.Supervise(command.Context())
		serve(command.Context(), d, reloads)
		log.Info("stopping")
		return nil
	}
	return command
}

// attended reports whether a person can type to this process. Reading in the background would suspend it.
func attended() bool {
	foreground, err := unix.IoctlGetInt(int(os.Stdin.Fd()), unix.TIOCGPGRP)
	return isTerminal(os.Stdin) && (err != nil || foreground == unix.Getpgrp())
}

// watchReloads also keeps a closed output pipe from killing the daemon.
func watchReloads() <-chan os.Signal {
	signal.Ignore(syscall.SIGPIPE)
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	return reloads
}

func serve(ctx context.Context, d *daemon.Daemon, reloads <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-reloads:
			health.Notify("RELOADING=1")
			d.Reload()
			health.Notify("READY=1")
		}
	}
}
