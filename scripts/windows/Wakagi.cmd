@echo off
title Wakagi
if not exist "%~dp0python\python.exe" goto zipped
echo Starting Wakagi...
"%~dp0python\python.exe" -m wakagi --open %*
if errorlevel 1 pause
exit /b

:zipped
chcp 65001 >nul
echo Right-click Wakagi-windows.zip and choose "Extract All". Then open Wakagi.cmd in the new folder.
echo Wakagi-windows.zip を右クリックして「すべて展開」を選び、できたフォルダーの Wakagi.cmd を開いてください。
pause
