package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"voiced/internal/daemon"
	"voiced/internal/demo"
	"voiced/internal/handler"
	"voiced/internal/models"
)

func demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the daemon with an embedded broker, simulated vehicles and a sample site",
		Long:  "Play a short tour in synthetic speech through the real detector and recogniser.\nOn a terminal, then stay open for speaking or typing.",
		Args:  cobra.NoArgs,
	}
	noTour := command.Flags().Bool("no-tour", false, "skip the tour, and stay open even without a terminal")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, stop := context.WithCancel(command.Context())
		defer stop()
		log, interactive := newLogger(slog.LevelWarn), attended() && isTerminal(os.Stdout)
		folder, err := models.Locate("")
		if err != nil {
			return err
		}
		stage, err := demo.NewStage(ctx, interactive, log)
		if err != nil {
			return err
		}
		defer stage.Close()
		d, err := daemon.Start(ctx, stage.Config, stage.Site, nil, log)
		if err != nil {
			return err
		}
		defer d.Close()
		for _, address := range d.Status().Console {
			fmt.Println("控制台：" + address)
		}
		if !*noTour {
			fmt.Printf("演示：操作员的语音是合成的，设备是模拟的（%d 倍速），语音检测和识别是真实的。\n", demo.SpeedUp)
			if err := demo.Tour(ctx, d, folder, stage.Config.Threads, os.Stdout); err != nil {
				return err
			}
			if fmt.Println("演示结束。"); !interactive {
				fmt.Println("控制台也随之关闭；要让它一直开着，请在终端里运行，或加上 --no-tour。")
				return nil
			}
		}
		d.Bus.Subscribe(ctx, "transcript", 0, handler.Transcript(os.Stdout))
		fmt.Printf("可以试试：二号机起飞；猎鹰去东门；全体返航。其他终端可用 --config %s\n", stage.ConfigPath)
		if addresses := d.Status().Console; !*noTour && len(addresses) > 0 {
			fmt.Println("控制台：" + addresses[0])
		}
		if interactive {
			go func() {
				d.Attend(os.Stdin, os.Stdout)
				stop()
			}()
		}
		<-ctx.Done()
		return nil
	}
	return command
}
