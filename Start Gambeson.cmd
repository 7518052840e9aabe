@echo off
rem Finds or gets a Python, and leaves the rest to launcher\launch.py.
rem There are no blocks in brackets here, because a path may hold a bracket.
setlocal DisableDelayedExpansion
title Gambeson
set "LAUNCHER=%~dp0launcher"
set "PRIVATE=%LOCALAPPDATA%\gambeson\app"
set "TOOLS=%SystemRoot%\System32"

set "ADVICE=Unpack the whole download first: right-click the ZIP file and choose Extract All."
if not exist "%LAUNCHER%\launch.py" goto failed

set PYTHON="%PRIVATE%\python\python.exe"
call :try_python
if %errorlevel%==0 goto launch
set "PYTHON=py -3"
call :try_python
if %errorlevel%==0 goto launch
set "PYTHON=python"
call :try_python
if %errorlevel%==0 goto launch

echo Getting Python, for Gambeson alone. This happens once.
for /f "usebackq tokens=1-3" %%a in ("%LAUNCHER%\pythons.txt") do if "%%a"=="Windows" set "SUM=%%b"
for /f "usebackq tokens=1-3" %%a in ("%LAUNCHER%\pythons.txt") do if "%%a"=="Windows" set "URL=%%c"
set "ADVICE=Python could not be saved. Check that the disk has 300 MB free, and start again."
if exist "%PRIVATE%\arriving" rmdir /s /q "%PRIVATE%\arriving"
mkdir "%PRIVATE%\arriving"
rem The tools get bare file names, because not all of them take every letter in a path.
pushd "%PRIVATE%\arriving"
if errorlevel 1 goto failed

rem Behind some virus scanners curl cannot check revocation. The checksum vouches for the download.
"%TOOLS%\curl.exe" --fail --location --ssl-no-revoke --progress-bar --output python.tar.gz "%URL%"
set "CURL_CODE=%errorlevel%"
set "ADVICE=Python could not be downloaded. Check your internet connection and start again, or install Python 3.13 from python.org."
if "%CURL_CODE%"=="23" set "ADVICE=Python could not be saved. Check that the disk has 300 MB free, and start again."
if "%CURL_CODE%"=="60" set "ADVICE=The download site's certificate was not accepted. Check this computer's date, or install Python 3.13 from python.org."
if not exist "%TOOLS%\curl.exe" set "ADVICE=This Windows has no curl to download with. Install Python 3.13 from python.org, and start again."
if not "%CURL_CODE%"=="0" goto failed
set "ADVICE=Python arrived damaged. Start again, or install Python 3.13 from python.org."
"%TOOLS%\certutil.exe" -hashfile python.tar.gz SHA256 >sum.txt
"%TOOLS%\find.exe" "%SUM%" sum.txt >nul
if errorlevel 1 goto failed
set "ADVICE=Python could not be unpacked. Check that the disk has 300 MB free, and start again."
"%TOOLS%\tar.exe" -xzf python.tar.gz
if errorlevel 1 goto failed
if exist ..\python rmdir /s /q ..\python
move python ..\python >nul
popd
rmdir /s /q "%PRIVATE%\arriving"

set "ADVICE=The Python that was downloaded does not run here. Smart App Control or a virus scanner may block it. Install Python 3.13 from python.org, and start again."
set PYTHON="%PRIVATE%\python\python.exe"
call :try_python
if %errorlevel%==0 goto launch

:failed
echo.
echo Gambeson could not start.
echo %ADVICE%
pause
exit /b 2

:try_python
%PYTHON% -I -S "%LAUNCHER%\fits.py" <nul >nul 2>nul
exit /b %errorlevel%

:launch
%PYTHON% -I "%LAUNCHER%\launch.py" "%PRIVATE%" %*
exit /b %errorlevel%
